package shop

import "net/url"

// Tracking lets a buyer follow a parcel.
type Tracking struct {
	TrackingNumber string `json:"tracking_number,omitzero" doc:"The carrier's name for the parcel."`
	TrackingURL    string `json:"tracking_url,omitzero" doc:"Where the buyer can follow it."`
}

func (f FulfillOrder) Validate() error {
	if u, err := url.Parse(f.TrackingURL); f.TrackingURL != "" && (err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http") {
		return Invalid("the tracking link must start with https:// or http://")
	}
	if err := validateLine("tracking_url", f.TrackingURL, MaxURLBytes); err != nil {
		return err
	}
	return validateLine("tracking_number", f.TrackingNumber, MaxKeyBytes)
}
