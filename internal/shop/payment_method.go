package shop

import (
	"cmp"
	"slices"
	"strings"
)

// A Method is a way to pay.
type Method string

const (
	Stripe         Method = "stripe"
	External       Method = "external"         // the merchant's own gateway
	CashOnDelivery Method = "cash_on_delivery" // the order is confirmed at once, and never expires
	Manual         Method = "manual"           // pending until an operator marks it paid, or it expires
	TestGateway    Method = "test"             // moves no money; scratch shops only
)

// Methods lists every way to pay.
func Methods() []Method { return []Method{Stripe, External, Manual, CashOnDelivery, TestGateway} }

// Online reports whether the buyer pays on a gateway's page.
func (m Method) Online() bool { return m != Manual && m != CashOnDelivery && m != "" }

// Queue gives each gateway its own tasks of a kind, so that a slow one delays no other.
// The first two keep the plain names under which their tasks are stored.
func (m Method) Queue(kind TaskKind) TaskKind {
	if m == Stripe || m == TestGateway {
		return kind
	}
	return kind + "." + TaskKind(m)
}

func (m Method) validate() error {
	if !slices.Contains(Methods(), m) {
		return Refuse(CodeInvalid, "%.40q is not a way to pay: use one of %v", m, Methods()).Because("method_not_offered")
	}
	return nil
}

const (
	// orderPlaceholder stands for the order's id in instructions and in the return URL.
	orderPlaceholder = "{order}"
)

// PaymentPolicy is the settings of the ways to pay.
type PaymentPolicy struct {
	Methods        []Method      `json:"methods" required:"false" doc:"What shoppers may use: stripe, external, cash_on_delivery, manual, and in a scratch shop test. The first is the default. With none they get the first gateway that is connected, and otherwise manual."`
	ReturnURL      string        `json:"return_url" required:"false" doc:"Where a buyer goes once they have paid. {order} becomes the order's id."`
	CancelURL      string        `json:"cancel_url" required:"false" doc:"Where a buyer goes who leaves the gateway's page without paying. {order} becomes the order's id."`
	Stripe         GatewayPolicy `json:"stripe" required:"false" doc:"The times also apply to the test gateway."`
	External       GatewayPolicy `json:"external" required:"false"`
	Manual         ManualPolicy  `json:"manual" required:"false"`
	CashOnDelivery CashPolicy    `json:"cash_on_delivery" required:"false"`
}

// CashPolicy caps cash on delivery, since a false order costs its maker nothing.
type CashPolicy struct {
	MaxTotal      Money `json:"max_total" required:"false" doc:"The dearest order. It must be set to enable the method."`
	MaxOpenOrders int64 `json:"max_open_orders" required:"false" doc:"The most confirmed orders of one shopper, and of one email address."`
}

// Stripe allows 25 calls a second. The rest is for jitter, and for the account's other users.
func defaultPaymentPolicy() PaymentPolicy {
	return PaymentPolicy{
		Stripe:         GatewayPolicy{HoldSeconds: DefaultHoldSeconds, GraceSeconds: 60, CallsPerSecond: 20},
		External:       GatewayPolicy{HoldSeconds: DefaultHoldSeconds, GraceSeconds: 60, CallsPerSecond: 100},
		Manual:         ManualPolicy{HoldSeconds: DefaultHoldSeconds},
		CashOnDelivery: CashPolicy{MaxOpenOrders: 1},
	}
}

func (p *PaymentPolicy) validate(scratch bool) error {
	for i, method := range p.Methods {
		switch err := method.validate(); {
		case err != nil:
			return err
		case slices.Contains(p.Methods[:i], method):
			return Invalid("payments.methods has %s twice", method)
		case method == TestGateway && !scratch:
			return noTestGateway()
		case method == CashOnDelivery && p.CashOnDelivery.MaxTotal == 0:
			return Invalid("to enable cash_on_delivery, set payments.cash_on_delivery.max_total")
		}
	}
	return cmp.Or(
		validateOrderURL("payments.return_url", p.ReturnURL),
		validateOrderURL("payments.cancel_url", p.CancelURL),
		p.Manual.validate(),
		p.CashOnDelivery.MaxTotal.validate("payments.cash_on_delivery.max_total"),
		within("payments.cash_on_delivery.max_open_orders", p.CashOnDelivery.MaxOpenOrders, 1, MaxUnpaidOrders),
	)
}

func validateOrderURL(field, address string) error {
	if address != "" && !IsWebAddress(withOrder(address, 1)) {
		return Invalid("%s must start with https:// or http://", Field(field))
	}
	return validateLine(field, address, MaxURLBytes)
}

func noTestGateway() error {
	return Refuse(CodeInvalid, "the test gateway gives goods away, so only a scratch shop has it").Because("method_not_offered")
}

// Offered returns the methods that shoppers may use, the default first.
func (p *PaymentPolicy) Offered(connected Gateways) []Method {
	switch {
	case len(p.Methods) > 0:
		return p.Methods
	case len(connected) > 0 && connected[0].Method != TestGateway:
		return []Method{connected[0].Method}
	}
	return []Method{Manual}
}

// Gateway returns the settings of an online method.
func (p *PaymentPolicy) Gateway(method Method) GatewayPolicy {
	if method == External {
		return p.External
	}
	return p.Stripe
}

// ReturnURLOf is where the buyer of an order goes once they have paid, if that is set.
func (p *PaymentPolicy) ReturnURLOf(order ID) string { return withOrder(p.ReturnURL, order) }

// CancelURLOf is where the buyer of an order goes who has not paid on the gateway's page, if that is set.
func (p *PaymentPolicy) CancelURLOf(order ID) string { return withOrder(p.CancelURL, order) }

func withOrder(text string, order ID) string {
	if text == "" {
		return ""
	}
	return strings.ReplaceAll(text, orderPlaceholder, order.String())
}

func (p *PaymentPolicy) holdSeconds(method Method, buyer Buyer) int64 {
	switch {
	case method.Online():
		return p.Gateway(method).HoldSeconds
	case buyer.Operator:
		return p.Manual.OperatorsHold()
	}
	return p.Manual.HoldSeconds
}

// Payable reports whether shoppers are offered a way to pay that they can use.
func (p *PaymentPolicy) Payable(connected Gateways) bool {
	return slices.ContainsFunc(p.Offered(connected), func(method Method) bool {
		_, online := connected.find(method)
		return online || method == CashOnDelivery || method == Manual && p.Manual.Instructs()
	})
}

// method is the one that the buyer named, or their default.
func (c Checkout) method(settings *Settings) Method {
	switch {
	case c.Payment != "":
		return c.Payment
	case c.Buyer.Operator:
		return Manual
	}
	return settings.Payments.Offered(c.Gateways)[0]
}

// cashClaims count a shopper's order against their cap, if it is for cash on delivery.
func (c Checkout) cashClaims(settings *Settings) []Claim {
	if c.Buyer.Operator || c.method(settings) != CashOnDelivery {
		return nil
	}
	claims := personalClaims(c.Buyer.names(c.Email), tallyKey(string(CashOnDelivery)), 1, settings.Payments.CashOnDelivery.MaxOpenOrders)
	for i := range claims {
		claims[i].UntilPaid = true
	}
	return claims
}

// waive takes off a draft the last few minor units, which its gateway cannot
// charge. They are a discount on the goods or, if those are free, on the shipping.
func (o *Order) waive(amount Money) {
	o.Total -= amount
	for i := range o.Items {
		line := &o.Items[i]
		share := min(amount, line.Cost()-line.Discount)
		line.Discount += share
		line.Total -= share
		o.Discount += share
		amount -= share
	}
	o.Shipping -= amount
}

// arrangePayment gives a draft its method, and returns the status in which it starts.
func (c Checkout) arrangePayment(book *Book, order *Order) (Status, error) {
	policy := &book.Settings.Payments
	order.Payment = c.method(&book.Settings)
	if !c.Buyer.Operator {
		if offered := policy.Offered(c.Gateways); !slices.Contains(offered, order.Payment) {
			return "", Refuse(CodeInvalid, "the shop does not offer %s; payment can be one of %v", order.Payment, offered).Because("method_not_offered")
		}
	}
	switch {
	case order.Payment == TestGateway && !book.Settings.Scratch:
		return "", noTestGateway()
	case order.Payment == Manual && (c.Buyer.Operator || order.Total > 0):
		return Pending, nil // an operator's order is a reservation, even of something free
	case order.Total == 0:
		return Paid, nil
	case order.Payment.Online():
		return Pending, c.payOnline(order)
	case c.Buyer.Operator:
		return Confirmed, nil
	}

	cash, claims := policy.CashOnDelivery, c.cashClaims(&book.Settings)
	switch {
	case order.Total > cash.MaxTotal:
		return "", Refuse(CodeLimitReached, "cash on delivery is for orders of up to %s", order.Currency.Format(cash.MaxTotal)).
			Because("cash_too_dear").With("most", cash.MaxTotal)
	case book.headroom(c.Buyer.Shopper, claims...) == 0:
		return "", Refuse(CodeLimitReached, "you have as many orders waiting for cash on delivery as the shop allows (%d)", cash.MaxOpenOrders).
			Because("cash_orders_open").With("most", cash.MaxOpenOrders)
	}
	order.Claims = append(order.Claims, claims...)
	return Confirmed, nil
}
