package payment

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/stripe/stripe-go/v85"

	"doorbuster/internal/shop"
)

// The metadata by which Stripe's objects lead back to the shop's rows. Unlike
// client_reference_id, a buyer has no way to set it.
const (
	orderTag   = "doorbuster_order"
	paymentTag = "doorbuster_payment"
	refundTag  = "doorbuster_refund"
)

type tags struct {
	Order   string `json:"doorbuster_order"`
	Payment string `json:"doorbuster_payment"`
	Refund  string `json:"doorbuster_refund"`
}

// An object is the few fields of a session, refund or charge that matter here.
// They are the same in every version of Stripe's API, so any version will do.
type object struct {
	ID             string `json:"id"`
	URL            string `json:"url"`
	Mode           string `json:"mode"`
	Status         string `json:"status"`
	PaymentStatus  string `json:"payment_status"`
	Intent         string `json:"payment_intent"`
	Currency       string `json:"currency"`
	Amount         int64  `json:"amount"`
	AmountTotal    int64  `json:"amount_total"`
	AmountRefunded int64  `json:"amount_refunded"`
	Metadata       tags   `json:"metadata"`
}

func (o object) session() shop.SessionReport {
	currency := currencyOf(o.Currency)
	report := shop.SessionReport{
		Order: shop.IDOf(o.Metadata.Order), Payment: shop.IDOf(o.Metadata.Payment), Session: o.ID, URL: o.URL, Intent: o.Intent,
		Amount: fromStripe(o.AmountTotal, currency), Currency: currency,
	}
	switch {
	case o.PaymentStatus == string(stripe.CheckoutSessionPaymentStatusPaid):
		report.State = shop.SessionPaid
	case o.Status == string(stripe.CheckoutSessionStatusExpired):
		report.State = shop.SessionClosed
	case o.Status == string(stripe.CheckoutSessionStatusComplete):
		report.URL = ""
	}
	return report
}

func (o object) refund() shop.RefundReport {
	return shop.RefundReport{
		Refund: shop.IDOf(o.Metadata.Refund), Reference: o.ID, Failed: refundFailed(o.Status),
		Amount: fromStripe(o.Amount, currencyOf(o.Currency)),
	}
}

func refundFailed(status string) bool {
	return status == string(stripe.RefundStatusFailed) || status == string(stripe.RefundStatusCanceled)
}

// News is what a webhook tells. At most one of its reports is set: none, if the event is not the shop's business.
type News struct {
	Session *shop.SessionReport
	Refund  *shop.RefundReport
	Charge  *ChargeReport

	// Intent names the payment that a Refund or Charge is about.
	Intent string
}

// A ChargeReport says that a payment has refunds, but not which.
type ChargeReport struct {
	Order, Payment shop.ID // zero unless the charge carries them
	Refunded       shop.Money
}

// ReadWebhook checks that Stripe sent a body within the last five minutes, and says what it tells.
func (s *Stripe) ReadWebhook(body []byte, signature string) (News, error) {
	switch err := stripe.ValidatePayload(body, signature, s.webhookSecret); {
	case errors.Is(err, stripe.ErrWebhookTooOld):
		return News{}, shop.Refuse(shop.CodeUnauthorized, "the Stripe-Signature header is more than five minutes old")
	case err != nil:
		return News{}, shop.Refuse(shop.CodeUnauthorized, "the Stripe-Signature header is missing, or was not made with --stripe-webhook-secret")
	}
	var event struct {
		Type string `json:"type"`
		Live bool   `json:"livemode"`
		Data struct {
			Object object `json:"object"`
		} `json:"data"`
	}
	// Other events' objects use these names for other things, so they may not decode.
	err := json.Unmarshal(body, &event)
	if err != nil {
		var head struct {
			Type string `json:"type"`
		}
		if json.Unmarshal(body, &head) != nil || kindOf(head.Type) != otherEvent {
			return News{}, shop.Invalid("the body is not an event as Stripe sends them")
		}
	}
	if err != nil || event.Live != s.live {
		return News{}, nil
	}
	return event.Data.Object.news(event.Type), nil
}

type eventKind int

const (
	otherEvent eventKind = iota
	sessionEvent
	refundEvent
	chargeEvent
)

func kindOf(eventType string) eventKind {
	switch {
	case strings.HasPrefix(eventType, "checkout.session."):
		return sessionEvent
	case strings.HasPrefix(eventType, "refund."), eventType == string(stripe.EventTypeChargeRefundUpdated):
		return refundEvent
	case eventType == string(stripe.EventTypeChargeRefunded):
		return chargeEvent
	}
	return otherEvent
}

func (o object) news(eventType string) News {
	switch kind := kindOf(eventType); {
	case kind == sessionEvent && o.Mode == string(stripe.CheckoutSessionModePayment) && o.Metadata.Payment != "":
		report := o.session()
		if eventType == string(stripe.EventTypeCheckoutSessionAsyncPaymentFailed) {
			report.State = shop.SessionClosed
		}
		return News{Session: &report}
	case kind == refundEvent && o.Intent != "":
		return News{Intent: o.Intent, Refund: new(o.refund())}
	case kind == chargeEvent && o.Intent != "":
		return News{Intent: o.Intent, Charge: &ChargeReport{
			Order: shop.IDOf(o.Metadata.Order), Payment: shop.IDOf(o.Metadata.Payment), Refunded: fromStripe(o.AmountRefunded, currencyOf(o.Currency)),
		}}
	}
	return News{}
}
