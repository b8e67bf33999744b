package app

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/time/rate"

	"doorbuster/internal/auth"
	"doorbuster/internal/commit"
	"doorbuster/internal/payment"
	"doorbuster/internal/payment/adapters"
	"doorbuster/internal/payment/testgateway"
	"doorbuster/internal/shop"
)

// The paths of an order's payment URL, which is PayPath, its id, a slash and a token; and of the pages below it.
const (
	PayPath    = "/pay/"
	ReturnPage = payment.ReturnPage
	CancelPage = payment.CancelPage
	TestPage   = testgateway.Page
)

const (
	// A link is made ahead of its shopper's visit at up to half of the gateway's pace.
	// The other orders of a rush write nothing, and cost no call, until somebody asks to pay.
	aheadBurst = 100

	// Up to maxLingering visits at once wait a little for the gateway, to spare a lone shopper the waiting page.
	maxLingering = 16
	lingerFor    = 2 * time.Second
)

// Payments is taking and refunding money.
type Payments struct {
	*Core
	services *Services

	ahead     *rate.Limiter // of links that are made before their shopper asks
	lingering chan struct{} // has a place for each visit that may wait for the gateway
}

func newPayments(core *Core, services *Services) *Payments {
	return &Payments{Core: core, services: services, ahead: rate.NewLimiter(1, aheadBurst), lingering: make(chan struct{}, maxLingering)}
}

// PaymentMethods returns the ways in which shoppers may pay, the default first.
func (p *Payments) PaymentMethods() []shop.Method {
	return p.Profile().Payments.Offered(p.services.ConnectedGateways())
}

// Payable reports whether shoppers are offered a way to pay that they can use.
func (p *Payments) Payable() bool {
	return p.Profile().Payments.Payable(p.services.ConnectedGateways())
}

// PayOptions returns what buyers may use on a gateway's page.
func (p *Payments) PayOptions(method shop.Method) []shop.PayOption {
	profile := p.Profile()
	return p.services.Gateway(method).Chosen(profile.Payments.Gateway(method).Methods, profile.Currency)
}

// pace is how many buyers a second the slowest gateway on offer can serve, or 0 if none sets a limit.
func (p *Payments) pace() (perSecond float64) {
	for _, method := range p.PaymentMethods() {
		if method.Online() && method != shop.TestGateway {
			calls := float64(p.Profile().Payments.Gateway(method).CallsPerSecond)
			perSecond = min(cmp.Or(perSecond, calls), calls)
		}
	}
	return perSecond
}

func (p *Payments) paymentURL(order shop.ID) string {
	return p.PublicURL() + PayPath + order.String() + "/" + p.signer.Seal(auth.PaymentPage, order.String())
}

// sayHowToPay fills in the fields of an order that are derived, not stored.
func (p *Payments) sayHowToPay(order *shop.Order) {
	switch {
	case order.Status != shop.Pending:
	case order.Payment.Online():
		order.PaymentURL = p.paymentURL(order.ID)
	default:
		p.Profile().Payments.Manual.Instruct(order)
	}
}

// linkAhead has a new order's link made, if there is pace to spare. Nothing
// waits for this or depends on it: the first visit to the payment URL does the same.
func (p *Payments) linkAhead(ctx context.Context, order *shop.Order) {
	if order.PaymentURL == "" || !p.On(shop.FeaturePaymentLinks) {
		return
	}
	if p.ahead.SetLimit(rate.Limit(p.Profile().Payments.Gateway(order.Payment).CallsPerSecond) / 2); p.ahead.Allow() {
		commit.Submit(context.WithoutCancel(ctx), p.lanes.payments, shop.StartPayment{OnOrder: shop.OnOrder{ID: order.ID}, ReturnURL: order.PaymentURL})
	}
}

// A PaymentLink is what an order's payment URL holds.
type PaymentLink struct {
	Order shop.ID
	Token string
}

// A Visit is where an order's payment stands for someone who has its URL.
type Visit struct {
	Order *shop.Order
	Step  shop.PayStep

	// Next is the gateway's page at StepPay, and the shop's return URL, if it has one, once the order is paid.
	Next string

	ledger *shop.Ledger
}

func (p *Payments) visit(ctx context.Context, link PaymentLink) (v Visit, err error) {
	if !p.signer.Sealed(auth.PaymentPage, link.Order.String(), link.Token) {
		return v, shop.NoOrder(link.Order)
	}
	// The ledger first: an order is then never older than the payment that moved it on.
	if v.ledger, err = p.db.Ledger(ctx, link.Order); err != nil {
		return v, err
	}
	if v.Order, err = p.db.Order(ctx, link.Order); err != nil {
		return v, err
	}
	switch v.Step = v.ledger.NextStep(v.Order, time.Now()); {
	case v.Step == shop.StepPay:
		v.Next = v.ledger.Attempt().Link.URL
	case v.Order.Status == shop.Paid, v.Order.Status == shop.Fulfilled:
		v.Next = p.Profile().Payments.ReturnURLOf(link.Order)
	}
	return v, nil
}

// linger checks again for a moment, while the visit is undecided and few others are doing the same.
func (p *Payments) linger(ctx context.Context, link PaymentLink, v Visit, undecided func(Visit) bool) (_ Visit, err error) {
	select {
	case p.lingering <- struct{}{}:
		defer func() { <-p.lingering }()
	default:
		return v, nil
	}
	for began := time.Now(); err == nil && undecided(v) && time.Since(began) < lingerFor; {
		if err = pollAgain(ctx, began); err == nil {
			v, err = p.visit(ctx, link)
		}
	}
	return v, err
}

// OpenPayment is a shopper asking to pay. It has a link made if there is none.
func (p *Payments) OpenPayment(ctx context.Context, link PaymentLink) (Visit, error) {
	v, err := p.visit(ctx, link)
	if err != nil || v.Step != shop.StepStart {
		return v, err
	}
	if err := p.record(ctx, shop.StartPayment{OnOrder: shop.OnOrder{ID: link.Order}, ReturnURL: p.paymentURL(link.Order), Waiting: true}); err != nil {
		return v, err
	}
	v.Step = shop.StepWait
	return p.linger(ctx, link, v, func(v Visit) bool { return v.Step == shop.StepWait })
}

// LeavePayment is a buyer coming back from the gateway without having paid. Their order and its link stay as they are.
func (p *Payments) LeavePayment(ctx context.Context, link PaymentLink) (Visit, error) {
	v, err := p.visit(ctx, link)
	if err == nil && v.Order.Status == shop.Pending {
		v.Next = p.Profile().Payments.CancelURLOf(link.Order)
	}
	return v, err
}

// Unconfirmed reports whether the buyer may have paid without the shop having heard.
func (v Visit) Unconfirmed() bool {
	return v.Order.Status != shop.Paid && v.Order.Status != shop.Fulfilled && v.ledger.Unsettled() != nil
}

// ReturnFromPayment is a buyer coming back from the gateway. That proves
// nothing, so the gateway is asked, and its answer is recorded as a webhook's is.
func (p *Payments) ReturnFromPayment(ctx context.Context, link PaymentLink) (Visit, error) {
	v, err := p.visit(ctx, link)
	if err != nil || !v.Unconfirmed() || !v.ledger.Unsettled().MayAsk(time.Now()) {
		return v, err
	}
	if err := p.record(ctx, shop.AskGateway{OnPayment: shop.OnPayment{Order: link.Order, Payment: v.ledger.Unsettled().ID}}); err != nil {
		return v, err
	}
	return p.linger(ctx, link, v, Visit.Unconfirmed)
}

// TestPayment is a visit to the test gateway's page. With a choice, the buyer pays or declines.
func (p *Payments) TestPayment(ctx context.Context, link PaymentLink, pay *bool) (Visit, error) {
	v, err := p.visit(ctx, link)
	switch {
	case err != nil:
		return v, err
	case v.Order.Payment != shop.TestGateway:
		return v, shop.NoOrder(link.Order)
	case v.Step != shop.StepPay || pay == nil:
		return v, nil
	}
	state := shop.SessionClosed
	if *pay {
		state = shop.SessionPaid
	}
	return v, p.record(ctx, shop.RecordSession{SessionReport: testgateway.Report(v.ledger.Attempt(), state)})
}

// RefundOrder records a refund. One of a gateway's payment is sent in the background.
func (p *Payments) RefundOrder(ctx context.Context, r *Request, id shop.ID, refund shop.RefundRequest) (shop.Refund, error) {
	return run(ctx, p.lanes.payments, r, "refund order", shop.RefundOrder{OnOrder: shop.OnOrder{ID: id}, RefundRequest: refund, Gateways: adapters.Terms()})
}

// Ledger returns an order's payments and refunds.
func (p *Payments) Ledger(ctx context.Context, id shop.ID) (*shop.Ledger, error) {
	if _, err := p.db.Order(ctx, id); err != nil {
		return nil, err
	}
	return p.db.Ledger(ctx, id)
}
