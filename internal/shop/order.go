package shop

import (
	"slices"
	"time"
)

// Status is where an order is in its life.
type Status string

const (
	Pending   Status = "pending"
	Confirmed Status = "confirmed" // to be paid on delivery
	Paid      Status = "paid"
	Fulfilled Status = "fulfilled"
	Expired   Status = "expired"
	Cancelled Status = "cancelled"
)

// Statuses lists every status.
func Statuses() []Status { return []Status{Pending, Confirmed, Paid, Fulfilled, Expired, Cancelled} }

// place says where the units of an order with this status are.
func (s Status) place() Place {
	switch s {
	case Pending:
		return Held
	case Confirmed, Paid, Fulfilled:
		return Sold
	default:
		return Available
	}
}

// An Order is a buyer's claim on some units, at the prices of its day.
type Order struct {
	Progress
	Number    OrderNumber `json:"number" doc:"A short name for people to read out, and to put on a bank transfer." example:"7KM-4TQ-9XD"`
	Email     string      `json:"email"`
	CreatedAt time.Time   `json:"created_at"`
	Total     Money       `json:"total"`
	Terms
	Claims     []Claim      `json:"-"`
	Private    OrderPrivate `json:"-"`
	StaffNotes              // empty until ShowToStaff

	// Derived for a pending order when it is shown, and never stored.
	PaymentURL          string `json:"payment_url,omitzero" doc:"Where to send the buyer to pay. It is private, and does not change."`
	PaymentInstructions string `json:"payment_instructions,omitzero" doc:"How to pay a manual order."`
	PaymentImage        string `json:"payment_image,omitzero" doc:"A picture that goes with the instructions, such as a QR code."`
}

// Progress is an order's id and all that can change after it is placed.
type Progress struct {
	ID        ID        `json:"id"`
	Status    Status    `json:"status" enum:"pending,confirmed,paid,fulfilled,expired,cancelled"`
	ExpiresAt time.Time `json:"expires_at,omitzero" doc:"When the hold ends. Only a pending order has one."`
	Refunded  Money     `json:"refunded"`
}

// Terms are what was agreed when the order was placed.
type Terms struct {
	Items []Line `json:"items"`
	Breakdown
	Payment   Method    `json:"payment"`
	Address   *Address  `json:"address,omitzero"`
	Shopper   ShopperID `json:"shopper,omitzero" doc:"Who placed it: guest:..., account:ID, or customer: and your customer_id."`
	Reference string    `json:"reference,omitzero" doc:"Your own name for the order."`

	// Added later. Kept here, they cost a new order no column.
	PaidAt      time.Time `json:"paid_at,omitzero"`
	FulfilledAt time.Time `json:"fulfilled_at,omitzero" doc:"When it was shipped."`
	Disputed    bool      `json:"disputed,omitzero" doc:"The buyer has asked their bank for the payment back, and you have not won. Do not ship it."`
	Tracking
	Language string `json:"language,omitzero" doc:"Of mail to the buyer."`
}

// Rewind shows an order as it was at an earlier step.
func (o *Order) Rewind(to Progress) {
	if to.Status != o.Status && to.Status != Fulfilled {
		o.FulfilledAt, o.Tracking = time.Time{}, Tracking{}
		if to.Status != Paid {
			o.PaidAt = time.Time{}
		}
	}
	o.Progress = to
}

// InSale reports whether any of an order's lines was sold on a sale's terms.
func (o *Order) InSale(sale ID) bool {
	return slices.ContainsFunc(o.Items, func(line Line) bool { return line.Sale == sale })
}

// NoOrder refuses an id that the caller has no order under.
func NoOrder(id ID) error { return Refuse(CodeNotFound, "there is no order %s", id) }

// order returns an order that is in one of the states from which it can be done.
func (b *Book) order(id ID, done string, from ...Status) (*Order, error) {
	order := b.Orders.get(id)
	switch {
	case order == nil:
		return nil, NoOrder(id)
	case !slices.Contains(from, order.Status):
		return nil, Refuse(CodeWrongState, "order %s is %s, so it cannot be %s", id, order.Status, done)
	}
	return order, nil
}

// advance gives an order a status, and moves its units to where that status
// keeps them. Its claims count for as long as it has the units.
func (b *Book) advance(order *Order, status Status, event EventType) Order {
	b.tell(Event{Type: event, Order: order.ID})
	b.cancelPaymentRequest(order, event)
	if from, to := order.Status.place(), status.place(); from != to {
		for _, line := range order.Items {
			b.move(b.Variants.get(line.SKU), line.Quantity, from, to, order.ID)
		}
		switch Available {
		case from:
			b.count(order.Claims, +1)
		case to:
			b.releaseClaims(order)
		}
		if to == Sold {
			b.endHeldClaims(order)
		}
	}
	if order.Status = status; order.PaidAt.IsZero() && event == OrderPaid {
		order.PaidAt = b.Now
	}
	if order.Number == "" {
		order.Number = NumberOf(order.ID)
	}
	if status != Pending {
		order.ExpiresAt = time.Time{}
	}
	b.Orders.put(b, order.ID, order)
	return *order
}

// canRetake refuses unless all that an expired order gave back is still to be had.
func (b *Book) canRetake(order *Order) error {
	for _, line := range order.Items {
		if err := b.Variants.get(line.SKU).has(line.Quantity); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(order.Claims, func(claim Claim) bool { return b.headroom(order.Shopper, claim) < claim.Count }) {
		return Refuse(CodeLimitReached, "since order %s expired, other orders have used up its coupon or its share of the sale", order.ID).
			Because("order_lapsed")
	}
	return nil
}

// OnOrder is the part that commands about one existing order have in common.
type OnOrder struct {
	ID ID
}

func (OnOrder) Validate() error { return nil }

func (o OnOrder) Needs(keys *Keys) { keys.Order(o.ID) }

// A Fulfilment is what is said of an order as it ships.
type Fulfilment struct {
	Tracking
	DespiteDispute bool `json:"despite_dispute,omitzero" doc:"Ship it though its payment is disputed. You may lose both the goods and the money."`
}

// FulfillOrder records that an order was shipped. For cash on delivery, that is also its payment.
type FulfillOrder struct {
	OnOrder
	Fulfilment
	OnlyIfReady bool `json:"-"` // as Order.ReadyToShip has it
}

func (f FulfillOrder) Validate() error { return f.validate() }

func (f FulfillOrder) Apply(book *Book) (Order, error) {
	order, err := book.order(f.ID, "fulfilled", Confirmed, Paid)
	if err != nil {
		return Order{}, err
	}
	if err := order.ReadyToShip(); err != nil && f.OnlyIfReady {
		return Order{}, err
	}
	if order.Disputed && !f.DespiteDispute {
		return Order{}, Refuse(CodeWrongState, "the payment of order %s is disputed; to ship it all the same, send despite_dispute", f.ID)
	}
	if len(book.ledger(order).Unrefunded(order)) == 0 {
		return Order{}, Refuse(CodeWrongState, "every unit of order %s has been refunded, so it cannot be fulfilled", f.ID)
	}
	if order.Status == Confirmed {
		book.takeOffline(order, "")
		order.PaidAt = book.Now
	}
	if order.FulfilledAt = book.Now; f.Tracking != (Tracking{}) {
		book.reindex(order, func() { order.Tracking = f.Tracking })
	}
	return book.advance(order, Fulfilled, OrderFulfilled), nil
}

// CancelOrder ends an order that has not shipped, and makes its units available.
// What was paid and not yet refunded is refunded.
type CancelOrder struct {
	OnOrder
	ByShopper bool // who may cancel only a pending order
}

func (c CancelOrder) Apply(book *Book) (Order, error) {
	from := []Status{Pending, Confirmed, Paid}
	if c.ByShopper {
		from = []Status{Pending}
	}
	order, err := book.order(c.ID, "cancelled", from...)
	if err != nil {
		return Order{}, err
	}
	book.closeLink(order)
	if order.Status == Paid {
		// Refunds say which units come back, which leaves advance nothing to move.
		book.refundRest(order)
		book.releaseClaims(order)
		order.Status = Cancelled
	}
	return book.advance(order, Cancelled, OrderCancelled), nil
}

// ExtendOrder makes a hold last until HoldSeconds from now. It never shortens one.
type ExtendOrder struct {
	OnOrder
	HoldSeconds int64
}

func (e ExtendOrder) Validate() error { return validateHold(e.HoldSeconds) }

func (e ExtendOrder) Apply(book *Book) (Order, error) {
	order, err := book.order(e.ID, "extended", Pending)
	if err != nil {
		return Order{}, err
	}
	if until := book.after(e.HoldSeconds); until.After(order.ExpiresAt) {
		order.ExpiresAt = until
	}
	return book.advance(order, Pending, OrderExtended), nil
}

// ExpireOrder ends a hold whose time is up. Due orders are found without a
// lock, so it checks again: the order may have been paid or extended since.
type ExpireOrder struct{ OnOrder }

func (e ExpireOrder) Apply(book *Book) (Order, error) {
	order, err := book.order(e.ID, "expired", Pending)
	if err != nil {
		return Order{}, err
	}
	if order.ExpiresAt.After(book.Now) {
		return Order{}, Refuse(CodeWrongState, "the hold of order %s has not ended", e.ID)
	}
	if book.extendForGateway(order) {
		return *order, nil
	}
	book.closeLink(order)
	return book.advance(order, Expired, OrderExpired), nil
}
