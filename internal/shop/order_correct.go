package shop

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Limits on what the shop's staff add to an order.
const (
	MaxNoteBytes   = 4000
	MaxCorrections = 50 // that are kept in an order's history; the oldest go first
)

// OrderDetails are the parts of an order that can be corrected. What is nil stays as it is.
type OrderDetails struct {
	Address        *Address  `json:"address,omitzero" doc:"The whole address."`
	Email          *string   `json:"email,omitzero" doc:"Another mailbox ends the order's private link, which the old one may have been sent."`
	TrackingNumber *string   `json:"tracking_number,omitzero"`
	TrackingURL    *string   `json:"tracking_url,omitzero"`
	Note           *string   `json:"note,omitzero" doc:"For the shop's staff. Shoppers never see it."`
	Metadata       *Metadata `json:"metadata,omitzero" doc:"All of it."`
}

// A Correction is one entry of an order's history.
type Correction struct {
	At  time.Time    `json:"at"`
	By  string       `json:"by"`
	Was OrderDetails `json:"was" doc:"What it changed, as that was before."`

	Warning string `json:"warning,omitzero" doc:"Says that the new address would have had other shipping or tax. The order's amounts stay."`
}

// StaffNotes are the part of an order that only operators see.
type StaffNotes struct {
	Note        string       `json:"note,omitzero" doc:"Operators only."`
	Corrections []Correction `json:"corrections,omitzero" doc:"Operators only. Oldest first."`
	Metadata    Metadata     `json:"metadata,omitzero" doc:"Operators only."`
	SendMail    *bool        `json:"send_mail,omitzero" doc:"Operators only. Present, and false, if the order's mail is turned off."`
}

// OrderPrivate is stored with an order, and is in none of its JSON until [Order.ShowToStaff].
type OrderPrivate struct {
	StaffNotes
	LinkVersion int `json:"link_version,omitzero"`

	// OwnCharges says that the shipping or the tax is not from the shop's zones and rates.
	OwnCharges bool `json:"own_charges,omitzero"`

	// PaymentRequested says that the buyer was asked to pay, outside the shop or for a win, and so is told when it is too late.
	PaymentRequested bool `json:"payment_requested,omitzero"`
}

// ShowToStaff adds to an order what shoppers must not see.
func (o *Order) ShowToStaff() { o.StaffNotes = o.Private.StaffNotes }

// CorrectOrder changes what was typed about an order. Its items and amounts stay.
type CorrectOrder struct {
	OnOrder
	OrderDetails
	By string `json:"-"`
}

func (c CorrectOrder) Validate() error {
	var tracking Tracking
	setIfSet(&tracking.TrackingNumber, c.TrackingNumber)
	setIfSet(&tracking.TrackingURL, c.TrackingURL)
	return cmp.Or(
		validateIfSet(c.Address, Address.validate),
		validateIfSet(c.Email, func(email string) error { return validateEmail(strings.TrimSpace(email)) }),
		validateIfSet(c.Note, func(note string) error { return validateText("note", note, MaxNoteBytes) }),
		validateIfSet(c.Metadata, Metadata.validate),
		tracking.validate(),
	)
}

// Size is roughly how many bytes the correction takes.
func (c CorrectOrder) Size() int { return 2*MaxNoteBytes + cmp.Or(c.Metadata, new(Metadata)).size() }

func (c CorrectOrder) Needs(keys *Keys) {
	if order := keys.book.Orders.want(keys, c.ID); order != nil && c.Email != nil {
		keys.claims(order.Claims...)
		keys.claims(order.claimsAt(*c.Email)...)
	}
}

func (c CorrectOrder) Apply(book *Book) (Order, error) {
	stored := book.Orders.get(c.ID)
	if stored == nil {
		return Order{}, NoOrder(c.ID)
	}
	order, entry := *stored, Correction{At: book.Now, By: c.By}
	entry.Was.Email = correct(&order.Email, c.Email)
	entry.Was.TrackingNumber = correct(&order.TrackingNumber, c.TrackingNumber)
	entry.Was.TrackingURL = correct(&order.TrackingURL, c.TrackingURL)
	entry.Was.Note = correct(&order.Private.Note, c.Note)
	if c.Metadata != nil && !maps.Equal(*c.Metadata, order.Private.Metadata) {
		entry.Was.Metadata, order.Private.Metadata = new(order.Private.Metadata), c.Metadata.stored()
	}
	if c.Address != nil {
		to, warning, err := book.readdress(&order, *c.Address)
		if err != nil {
			return Order{}, err
		}
		if from := cmp.Or(order.Address, new(Address)); *from != to {
			entry.Was.Address, entry.Warning, order.Address = from, warning, &to
		}
	}
	if entry.Was == (OrderDetails{}) {
		return order, nil
	}
	if LoginOf(order.Email) != LoginOf(stored.Email) {
		order.Private.LinkVersion++
		book.setClaims(stored, stored.claimsAt(order.Email))
		order.Claims = stored.Claims
	}
	history := order.Private.Corrections
	order.Private.Corrections = append(slices.Clone(history[max(0, len(history)+1-MaxCorrections):]), entry)

	book.reindex(stored, func() { *stored = order })
	book.Orders.put(book, order.ID, stored)
	book.tell(Event{Type: OrderUpdated, Order: order.ID})
	return order, nil
}

// correct sets a field if it is given and differs, and then returns what it was.
func correct(field, to *string) (was *string) {
	if to == nil || strings.TrimSpace(*to) == *field {
		return nil
	}
	was, *field = new(*field), strings.TrimSpace(*to)
	return was
}

// readdress returns an address as it is stored, and a warning if today's rates would charge the order otherwise there.
func (b *Book) readdress(order *Order, typed Address) (to Address, warning string, err error) {
	if Ships(order.Items) {
		if err := typed.Deliverable(); err != nil {
			return to, "", err
		}
	}
	to = *typed.normalized()
	if from := order.Address; from != nil && from.Country == to.Country && from.Region == to.Region {
		return to, "", nil
	}
	if order.Private.OwnCharges {
		return to, "The order keeps the shipping and tax that your own shop gave it. They may differ at this address.", nil
	}
	discount := new(Coupon)
	discount.AmountOff = order.Discount
	there, err := price(slices.Clone(order.Items), discount, &to, &b.Settings)
	switch money := order.Currency.Format; {
	case err != nil:
		warning = "A new order to this address would be refused: " + err.Error() + "."
	case there.Shipping != order.Shipping || there.Tax != order.Tax:
		warning = fmt.Sprintf("To this address shipping would have been %s and tax %s. The order still has %s and %s.",
			money(there.Shipping), money(there.Tax), money(order.Shipping), money(order.Tax))
	}
	return to, warning, nil
}
