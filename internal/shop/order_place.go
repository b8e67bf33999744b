package shop

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Limits and defaults of an order.
const (
	MaxLines           = 250
	DefaultHoldSeconds = 10 * 60
	MaxHoldSeconds     = 30 * 24 * 60 * 60
)

// An Item is a number of units of one variant.
type Item struct {
	SKU      SKU   `json:"sku"`
	Quantity int64 `json:"quantity" example:"1"`
}

func (i Item) validate() error {
	return cmp.Or(i.SKU.Validate(), within("quantity", i.Quantity, 1, MaxQuantity))
}

func validateItems(items []Item) error {
	if err := within("the number of items", len(items), 1, MaxLines); err != nil {
		return err
	}
	for i, item := range items {
		if err := item.validate(); err != nil {
			return Invalid("item %d: %v", i+1, err)
		}
		if slices.ContainsFunc(items[:i], func(earlier Item) bool { return earlier.SKU == item.SKU }) {
			return Refuse(CodeInvalid, "%q is on two lines; send one line with the whole quantity", item.SKU).about(item.SKU)
		}
	}
	return nil
}

func validateHold(seconds int64) error { return within("hold_seconds", seconds, 1, MaxHoldSeconds) }

func (b *Book) after(seconds int64) time.Time { return b.Now.Add(time.Duration(seconds) * time.Second) }

// Checkout is what a buyer says to order some items, whether or not they come from a cart.
type Checkout struct {
	Buyer         Buyer      `json:"-"`
	Email         string     `json:"email" required:"false" example:"buyer@example.com" doc:"Required, unless a key places the order for a customer_id."`
	Address       *Address   `json:"address,omitzero" doc:"Required of shoppers once the shop has tax rates, or shipping zones and something is shipped. A shopper's address for a parcel must have what its country needs."`
	Coupon        CouponCode `json:"coupon,omitzero"`
	ExpectedTotal *Money     `json:"expected_total,omitzero" doc:"The total that the buyer saw. Any other is refused with price_changed."`
	Payment       Method     `json:"payment,omitzero" doc:"A shopper's default is the first method that the shop offers, and an operator's is manual."`
	Language      string     `json:"language,omitzero" doc:"Of mail about the order: English unless given." example:"zh-Hant"`

	// Gateways are those that the node is connected to.
	Gateways Gateways `json:"-"`

	Shares UnpaidShares `json:"-"` // nil binds the order by none

	// ShownCart is the CartDigest of what a page listed, if the checkout comes from one. Any other cart is refused.
	ShownCart string `json:"-"`

	hashedForBlocks []Digest // optional: see HashForBlocks
}

func (c Checkout) validate() error {
	var badEmail error
	if email := strings.TrimSpace(c.Email); email != "" || !c.Buyer.Operator || !c.Buyer.Shopper.IsCustomer() {
		badEmail = validateEmail(email)
	}
	return cmp.Or(cmp.Or(c.Payment, Manual).validate(), badEmail, validateIfSet(c.Address, Address.validate), validateLanguage(c.Language))
}

// PlaceOrder holds every one of its items for a buyer, or none of them.
type PlaceOrder struct {
	Checkout
	Items       []Item     `json:"items"`
	HoldSeconds *int64     `json:"hold_seconds,omitzero" doc:"Operators only. How long the units are held for payment."`
	CustomerID  CustomerID `json:"customer_id,omitzero" doc:"Operators only. Your customer, whose order this is and whose limits it counts against."`
	Reference   string     `json:"reference,omitzero" doc:"Operators only. Your own name for the order, to find it by."`
	OwnShopTerms
}

func (p PlaceOrder) Validate() error {
	if !p.Buyer.Operator && (p.HoldSeconds != nil || p.CustomerID != "" || p.Reference != "") {
		return Refuse(CodeForbidden, "only an operator may send hold_seconds, customer_id or reference")
	}
	if p.CustomerID != "" {
		if err := p.CustomerID.Validate(); err != nil {
			return err
		}
	}
	return cmp.Or(
		p.check(p.Buyer),
		p.validate(),
		validateItems(p.Items),
		validateIfSet(p.HoldSeconds, validateHold),
		validateLine("reference", p.Reference, MaxKeyBytes),
	)
}

// Size is roughly how many bytes the order takes.
func (p PlaceOrder) Size() int { return SmallCommand*(1+len(p.Items)) + p.Metadata.size() }

func (p PlaceOrder) Needs(keys *Keys) {
	if !p.Buyer.Operator {
		if shopper := keys.book.Shoppers.wantLeaf(keys, p.Buyer.Shopper); shopper != nil {
			for _, id := range shopper.Unpaid {
				keys.book.Orders.peek(id)
			}
			keys.firstOrder(shopper.ID)
		}
	}
	for _, item := range p.Items {
		keys.item(item, p.Buyer, p.Email)
	}
	if p.Coupon != "" {
		keys.coupon(p.Coupon, p.Buyer, p.Email)
	}
	keys.claims(p.cashClaims(&keys.book.Settings)...)
	p.needsBlocks(keys)
}

func (p PlaceOrder) Apply(book *Book) (Order, error) {
	if !p.Buyer.Operator && !p.Buyer.Winner && !book.Settings.Admits(p.Buyer.Shopper) {
		return Order{}, NotPublic()
	}
	order, err := p.draft(book)
	if err != nil {
		return Order{}, err
	}
	if err := p.notBlocked(book, order); err != nil {
		return Order{}, err
	}
	turns, err := book.turns(p.Items, p.Buyer)
	if err != nil {
		return Order{}, err
	}
	status, err := p.arrangePayment(book, order)
	if err != nil {
		return Order{}, err
	}
	order.ID = book.NewID()
	if !p.Buyer.Operator {
		if status == Confirmed && (p.Address == nil || strings.TrimSpace(p.Address.Line1) == "") {
			return Order{}, Refuse(CodeInvalid, "cash on delivery needs a street address, in address line1").Because("cash_needs_address")
		}
		shopper := book.shopper(p.Buyer.Shopper)
		isFirst := shopper.ID.IsGuest() && len(shopper.Unpaid) == 0
		if err := book.mayOrder(&shopper); err != nil && !p.Buyer.Winner {
			return Order{}, err
		}
		if err := p.takeShare(book, order, status); err != nil {
			return Order{}, err
		}
		shopper.Unpaid = append(shopper.Unpaid, order.ID)
		if isFirst {
			shopper.startWith(order)
		}
		book.saveShopper(shopper)
	}
	book.useTurns(turns)
	placed := book.advance(order, status, OrderPlaced)
	switch status {
	case Confirmed:
		book.advance(order, status, OrderConfirmed)
	case Paid:
		book.advance(order, status, OrderPaid)
	case Pending:
		if !p.Buyer.Operator {
			order.Private.PaymentRequested = p.Buyer.Winner // by the mail of the win
			book.requestPayment(order)
		}
	}
	return placed, nil
}

// draft returns the order as it would be placed, and changes nothing.
func (p PlaceOrder) draft(book *Book) (*Order, error) {
	quote, claims, err := p.quote(book)
	if err != nil {
		return nil, err
	}
	if !p.Buyer.Operator {
		if err := book.Settings.validateDestination(p.Address, quote.Items); err != nil {
			return nil, err
		}
	}
	if p.ExpectedTotal != nil && *p.ExpectedTotal != quote.Total {
		refusal := Refuse(CodePriceChanged, "the total is now %s, not %s", quote.Currency.Format(quote.Total), quote.Currency.Format(*p.ExpectedTotal))
		refusal.Total = new(quote.Total)
		return nil, refusal
	}
	hold := book.Settings.Payments.holdSeconds(p.method(&book.Settings), p.Buyer)
	setIfSet(&hold, p.HoldSeconds)
	return &Order{
		Progress:  Progress{ExpiresAt: book.after(hold)},
		Email:     strings.TrimSpace(p.Email),
		CreatedAt: book.Now,
		Total:     quote.Total,
		Terms: Terms{
			Items: quote.Items, Breakdown: quote.Breakdown, Address: p.Address.normalized(), Shopper: p.Buyer.Shopper, Reference: p.Reference, Language: p.Language,
		},
		Claims:  claims,
		Private: p.private(),
	}, nil
}

// quote prices the order if all of it can be had, and returns what it would claim.
func (p PlaceOrder) quote(book *Book) (quote Quote, claims []Claim, err error) {
	lines := make([]Line, len(p.Items))
	for i, item := range p.Items {
		variant := book.Variants.get(item.SKU)
		if variant != nil && variant.Active {
			if err := book.mayBuy(variant, p.Buyer, p.Email); err != nil {
				return Quote{}, nil, err
			}
		}
		if claims, err = book.allow(item, p.Buyer, p.Email, claims); err != nil {
			return Quote{}, nil, err
		}
		lines[i] = variant.line(item.Quantity, book.Now)
	}
	var coupon *Coupon
	if p.Coupon != "" {
		var couponClaims []Claim
		if coupon, couponClaims, err = book.redeem(p.Coupon, p.Buyer, p.Email); err != nil {
			return Quote{}, nil, err
		}
		claims = append(claims, couponClaims...)
	}
	quote, err = p.price(lines, coupon, p.Address, &book.Settings)
	return quote, claims, err
}
