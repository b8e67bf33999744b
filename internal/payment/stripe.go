package payment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/stripe/stripe-go/v85"

	"doorbuster/internal/guard"
	"doorbuster/internal/shop"
)

const (
	callTimeout     = 10 * time.Second
	breakerFailures = 10 // in a row
	breakerPause    = 3 * time.Second

	// keyLifetime is a little less than the time for which Stripe remembers an idempotency key.
	keyLifetime = 23 * time.Hour

	pageSize = 100
)

// StripeConfig names a Stripe account. Without a Key there is none.
type StripeConfig struct {
	Key           string
	WebhookSecret string
	URL           string // of the API, if not Stripe's own
}

// Validate refuses a configuration with which payments would fail, or go unnoticed.
func (c StripeConfig) Validate() error {
	switch {
	case !shop.IsWebAddress(cmp.Or(c.URL, stripe.APIURL)):
		return errors.New("--stripe-url must start with https:// or http://")
	case (c.Key == "") != (c.WebhookSecret == ""):
		return errors.New("--stripe-key and --stripe-webhook-secret go together: without both, payments would go unnoticed")
	case strings.HasPrefix(c.Key, "pk_"):
		return errors.New("--stripe-key is a publishable key; give the secret one, which starts with sk_ or rk_")
	}
	return nil
}

// Live reports whether the key moves real money.
func (c StripeConfig) Live() bool { return strings.Contains(c.Key, "_live_") }

// Stripe is Stripe Checkout.
type Stripe struct {
	client        *stripe.Client
	webhookSecret string
	live          bool
	breaker       *guard.Breaker

	creates, expiries, refunds, reads *pacer
}

// NewStripe returns the gateway of an account. It makes no call.
func NewStripe(config StripeConfig, takeTurn TakeTurn, breakers *guard.Breakers) *Stripe {
	key := strings.TrimSpace(config.Key)
	backends := stripe.NewBackendsWithConfig(&stripe.BackendConfig{
		URL:               new(cmp.Or(config.URL, stripe.APIURL)),
		HTTPClient:        &http.Client{Timeout: callTimeout},
		MaxNetworkRetries: new(int64(0)),
		EnableTelemetry:   new(false),
		LeveledLogger:     &stripe.LeveledLogger{Level: stripe.LevelNull},
	})
	s := &Stripe{
		client:        stripe.NewClient(key, stripe.WithBackends(backends)),
		webhookSecret: strings.TrimSpace(config.WebhookSecret),
		live:          config.Live(),
		breaker: breakers.For(guard.Dependency{
			Name: "gateway", Failures: breakerFailures, Pause: breakerPause, Effect: "Orders are still taken. Payment pages and refunds wait.",
		}),
	}
	pace := func(bucket string) *pacer { return &pacer{bucket: bucket, takeTurn: takeTurn} }
	if s.live {
		s.creates, s.expiries, s.refunds, s.reads = pace("stripe.create"), pace("stripe.expire"), pace("stripe.refund"), pace("stripe.read")
	} else {
		all := pace("stripe") // a sandbox has one limit for all its endpoints
		s.creates, s.expiries, s.refunds, s.reads = all, all, all, all
	}
	return s
}

// Live reports whether the key moves real money.
func (s *Stripe) Live() bool { return s.live }

// Check makes one harmless call.
func (s *Stripe) Check(ctx context.Context) error {
	_, err := call(ctx, s, s.reads, func() (struct{}, error) {
		params := &stripe.CheckoutSessionListParams{ListParams: stripe.ListParams{Limit: new(int64(1))}}
		return struct{}{}, s.client.V1CheckoutSessions.List(ctx, params).Err()
	})
	return err
}

// Paused says for how much longer no call will be made.
func (s *Stripe) Paused() time.Duration { return s.breaker.Paused() }

// call makes one request, in its turn, unless Stripe has been failing.
func call[T any](ctx context.Context, s *Stripe, pace *pacer, request func() (T, error)) (result T, err error) {
	if s.Paused() > 0 {
		return result, ErrPaused // before it takes a turn, which is a write
	}
	if err := pace.wait(ctx); err != nil {
		return result, err
	}
	if !s.breaker.Allow() {
		return result, ErrPaused
	}
	result, err = request()
	answer, answered := errors.AsType[*stripe.Error](err)
	if answered {
		err = classify(answer)
	}
	switch {
	case answered && answer.HTTPStatusCode == http.StatusUnauthorized:
		s.breaker.Record(guard.Hopeless(err))
	case answered && answer.HTTPStatusCode < http.StatusInternalServerError:
		s.breaker.Record(nil)
	default:
		s.breaker.Record(err)
	}
	return result, err
}

// errEmail is a refusal of the buyer's address alone.
var errEmail = fmt.Errorf("%w the email address", ErrRefused)

func classify(answer *stripe.Error) error {
	said := fmt.Sprintf("Stripe answered %d: %.300s", answer.HTTPStatusCode, answer.Msg)
	switch status := answer.HTTPStatusCode; {
	case status == http.StatusUnauthorized:
		// Its message quotes part of the key. The call will work once the key is right.
		return errors.New("the key given as --stripe-key is not one that Stripe accepts")
	case status == http.StatusInternalServerError, status == http.StatusBadRequest && answer.Type == stripe.ErrorTypeIdempotency:
		return fmt.Errorf("%w: %s", ErrKeySpent, said)
	case status > http.StatusInternalServerError, status == http.StatusConflict, status == http.StatusTooManyRequests:
		return errors.New(said)
	case answer.Param == "customer_email":
		return errEmail
	}
	return fmt.Errorf("%w: %s", ErrRefused, said)
}

func idempotencyKey(kind string, id shop.ID, spent int) *string {
	return new(fmt.Sprintf("doorbuster-%s-%s-%d", kind, id, spent))
}

// Create implements [Gateway].
func (s *Stripe) Create(ctx context.Context, payment *shop.Payment, email string) (shop.SessionReport, error) {
	if payment.Link.SpentKeys > 0 {
		if report, err := s.findSession(ctx, payment); report.Session != "" || err != nil && !errors.Is(err, ErrRefused) {
			return report, err
		}
	}
	metadata := map[string]string{orderTag: payment.Order.String(), paymentTag: payment.ID.String()}
	name := new("Order " + payment.Order.String())
	params := &stripe.CheckoutSessionCreateParams{
		Mode:              stripe.String(stripe.CheckoutSessionModePayment),
		ClientReferenceID: new(payment.Order.String()),
		CustomerEmail:     &email,
		SuccessURL:        new(payment.Link.ReturnURL + ReturnPage),
		ExpiresAt:         new(payment.Link.ExpiresAt.Unix()),
		Metadata:          metadata,
		PaymentIntentData: &stripe.CheckoutSessionCreatePaymentIntentDataParams{Description: name, Metadata: metadata},

		// Cards and their wallets settle at once, which a hold of minutes needs.
		PaymentMethodTypes: []*string{new("card")},
		AdaptivePricing:    &stripe.CheckoutSessionCreateAdaptivePricingParams{Enabled: new(false)},

		// One line, so that Stripe adds up nothing and its total is the order's.
		LineItems: []*stripe.CheckoutSessionCreateLineItemParams{{
			Quantity: new(int64(1)),
			PriceData: &stripe.CheckoutSessionCreateLineItemPriceDataParams{
				Currency:    new(strings.ToLower(string(payment.Currency))),
				UnitAmount:  new(toStripe(payment.Amount, payment.Currency)),
				ProductData: &stripe.CheckoutSessionCreateLineItemPriceDataProductDataParams{Name: name},
			},
		}},
	}
	params.IdempotencyKey = idempotencyKey("payment", payment.ID, payment.Link.SpentKeys)
	create := func() (*stripe.CheckoutSession, error) { return s.client.V1CheckoutSessions.Create(ctx, params) }
	created, err := call(ctx, s, s.creates, create)
	if errors.Is(err, errEmail) {
		// Stripe is stricter about addresses than mail is. Its page will ask for one.
		params.CustomerEmail, params.IdempotencyKey = nil, idempotencyKey("payment-without-email", payment.ID, payment.Link.SpentKeys)
		created, err = call(ctx, s, s.creates, create)
	}
	return reportOn(payment, created, err)
}

// findSession looks for a page that a failed call made all the same. It reads
// only the newest: a page that it misses has an address that nobody was given.
func (s *Stripe) findSession(ctx context.Context, payment *shop.Payment) (shop.SessionReport, error) {
	params := &stripe.CheckoutSessionListParams{ListParams: stripe.ListParams{Limit: new(int64(pageSize))}}
	sessions, err := call(ctx, s, s.reads, func() ([]*stripe.CheckoutSession, error) {
		list := s.client.V1CheckoutSessions.List(ctx, params)
		return list.Data(), list.Err()
	})
	for _, found := range sessions {
		if found.Metadata[paymentTag] == payment.ID.String() {
			return reportOn(payment, found, nil)
		}
	}
	return shop.SessionReport{}, err
}

// Fetch implements [Gateway].
func (s *Stripe) Fetch(ctx context.Context, payment *shop.Payment) (shop.SessionReport, error) {
	fetched, err := call(ctx, s, s.reads, func() (*stripe.CheckoutSession, error) {
		return s.client.V1CheckoutSessions.Retrieve(ctx, payment.Session, nil)
	})
	return reportOn(payment, fetched, err)
}

// Expire implements [Gateway].
func (s *Stripe) Expire(ctx context.Context, payment *shop.Payment) (shop.SessionReport, error) {
	expired, refusal := call(ctx, s, s.expiries, func() (*stripe.CheckoutSession, error) {
		return s.client.V1CheckoutSessions.Expire(ctx, payment.Session, nil)
	})
	if !errors.Is(refusal, ErrRefused) {
		return reportOn(payment, expired, refusal)
	}

	// Only an open page can be expired, so this one has probably been paid.
	report, err := s.Fetch(ctx, payment)
	if err == nil && report.State == shop.SessionOpen {
		if report.URL != "" {
			return report, fmt.Errorf("the page is still open: %s", refusal.Error()) // a payment is going through
		}
		report.State = shop.SessionClosed // complete, but unpaid: money that still comes is a late payment
	}
	return report, err
}

func reportOn(payment *shop.Payment, from *stripe.CheckoutSession, err error) (shop.SessionReport, error) {
	if err != nil {
		return shop.SessionReport{}, err
	}
	found := object{
		ID: from.ID, URL: from.URL, Status: string(from.Status), PaymentStatus: string(from.PaymentStatus),
		AmountTotal: from.AmountTotal, Currency: string(from.Currency),
	}
	if from.PaymentIntent != nil {
		found.Intent = from.PaymentIntent.ID
	}
	report := found.session()
	report.Order, report.Payment = payment.Order, payment.ID
	return report, nil
}

// Refund implements [Gateway].
func (s *Stripe) Refund(ctx context.Context, payment *shop.Payment, refund *shop.Refund) (shop.RefundReport, error) {
	if refund.SpentKeys > 0 || time.Since(refund.CreatedAt) > keyLifetime {
		// The key no longer stands between an earlier call and a second refund.
		reports, err := s.Refunds(ctx, payment)
		if err != nil {
			return shop.RefundReport{}, err
		}
		for _, report := range reports {
			if report.Refund == refund.ID {
				return report, nil
			}
		}
	}
	params := &stripe.RefundCreateParams{
		PaymentIntent: &payment.Intent,
		Amount:        new(toStripe(refund.Amount, payment.Currency)),
		Metadata:      map[string]string{refundTag: refund.ID.String()},
	}
	params.IdempotencyKey = idempotencyKey("refund", refund.ID, refund.SpentKeys)
	created, err := call(ctx, s, s.refunds, func() (*stripe.Refund, error) { return s.client.V1Refunds.Create(ctx, params) })
	if err != nil {
		return shop.RefundReport{}, err
	}
	return shop.RefundReport{Refund: refund.ID, Reference: created.ID, Amount: refund.Amount, Failed: refundFailed(string(created.Status))}, nil
}

// Refunds implements [Gateway].
func (s *Stripe) Refunds(ctx context.Context, payment *shop.Payment) (reports []shop.RefundReport, err error) {
	params := &stripe.RefundListParams{PaymentIntent: &payment.Intent, ListParams: stripe.ListParams{Limit: new(int64(pageSize))}}
	for {
		page, err := call(ctx, s, s.reads, func() ([]*stripe.Refund, error) {
			list := s.client.V1Refunds.List(ctx, params)
			return list.Data(), list.Err()
		})
		if err != nil {
			return nil, err
		}
		for _, found := range page {
			reports = append(reports, object{
				ID: found.ID, Status: string(found.Status), Amount: found.Amount, Currency: string(payment.Currency),
				Metadata: tags{Refund: found.Metadata[refundTag]},
			}.refund())
		}
		if len(page) < pageSize {
			return reports, nil
		}
		params.StartingAfter = &page[len(page)-1].ID
	}
}
