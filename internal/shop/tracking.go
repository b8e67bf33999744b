package shop

import "cmp"

// Tracking lets a buyer follow a parcel.
type Tracking struct {
	TrackingNumber string `json:"tracking_number,omitzero" doc:"The carrier's name for the parcel."`
	TrackingURL    string `json:"tracking_url,omitzero" doc:"Where the buyer can follow it."`
}

func (t Tracking) validate() error {
	if t.TrackingURL != "" && !IsWebAddress(t.TrackingURL) {
		return Invalid("the tracking link must start with https:// or http://")
	}
	return cmp.Or(validateLine("tracking_url", t.TrackingURL, MaxURLBytes), validateLine("tracking_number", t.TrackingNumber, MaxKeyBytes))
}
