package shop

import (
	"cmp"
	"slices"
	"time"
)

// GuestLifetime is how long an idle guest's cart, or wishlist, is kept.
const GuestLifetime = 30 * 24 * time.Hour

// A Shopper is the row that guards one shopper's cart and unpaid orders. It is
// made when there is first something to keep.
type Shopper struct {
	ID        ShopperID
	KeepUntil time.Time // zero but for guests
	Cart      []Item

	// Unpaid lists the orders that were pending when last seen. Paying or expiring
	// one does not come here: the shopper is locked before orders, never after.
	// Only their next order takes any out, so the list is empty only until their first.
	Unpaid []ID

	First        FirstOrder // of a guest
	LastCheckout ID         // the order that the cart last became
	LastAdd      CartAdd

	Person Origin // whom they have proved to be, if anybody
}

// shopper locks a shopper's row, and returns it once it is loaded.
func (k *Keys) shopper(id ShopperID) *Shopper { return k.book.Shoppers.want(k, id) }

// shopper returns a copy of a shopper's row, which is empty if there is none.
func (b *Book) shopper(id ShopperID) Shopper {
	shopper := Shopper{ID: id}
	setIfSet(&shopper, b.Shoppers.get(id))
	shopper.Cart, shopper.Unpaid = slices.Clone(shopper.Cart), slices.Clone(shopper.Unpaid)
	return shopper
}

func (b *Book) saveShopper(shopper Shopper) {
	if shopper.ID.IsGuest() {
		shopper.KeepUntil = b.Now.Add(GuestLifetime)
	}
	b.Shoppers.put(b, shopper.ID, &shopper)
}

// mayOrder brings a shopper's unpaid orders up to date, and refuses if there are too many.
func (b *Book) mayOrder(shopper *Shopper) error {
	shopper.Unpaid = slices.DeleteFunc(shopper.Unpaid, func(id ID) bool { return b.Orders.get(id).Status != Pending })
	if unpaid := len(shopper.Unpaid); unpaid >= b.Settings.MaxUnpaidOrders {
		refusal := Refuse(CodeLimitReached, "you have as many unpaid orders as the shop allows (%d); pay or cancel one first", unpaid).
			Because("unpaid_orders")
		refusal.Order = shopper.Unpaid[unpaid-1]
		return refusal
	}
	return nil
}

// MergeGuest gives a guest's cart and orders to the shopper that they signed in as.
// What stock and limits leave no room for is left out, with a notice.
type MergeGuest struct {
	Guest ShopperID
	Buyer Buyer
}

func (m MergeGuest) Validate() error {
	if !m.Guest.IsGuest() || m.Buyer.Shopper == "" || m.Buyer.Shopper.IsGuest() {
		return Invalid("only a guest can be merged, and only into an account")
	}
	return nil
}

func (m MergeGuest) Needs(keys *Keys) {
	heir := keys.shopper(m.Buyer.Shopper)
	if guest := keys.shopper(m.Guest); guest != nil {
		keys.firstOrder(m.Guest)
		keys.glance(guest.Cart, m.Buyer)
		if receipt := guest.First.Receipt; receipt.Result != "" {
			keys.book.Receipts.want(keys, receipt.Key)
		}
		if heir != nil {
			keys.glance(heir.Cart, m.Buyer)
		}
	}
}

func (m MergeGuest) Apply(book *Book) (notices []CartNotice, err error) {
	guest := book.Shoppers.get(m.Guest)
	if guest == nil {
		return nil, nil
	}
	shopper := book.shopper(m.Buyer.Shopper)
	for _, item := range guest.Cart {
		item.Quantity += shopper.quantity(item.SKU)
		notices = append(notices, book.carry(&shopper, item, m.Buyer)...)
	}
	shopper.Unpaid = append(shopper.Unpaid, guest.Unpaid...)
	shopper.Unpaid = shopper.Unpaid[max(0, len(shopper.Unpaid)-MaxUnpaidOrders):]
	shopper.Person = cmp.Or(shopper.Person, guest.Person)
	shopper.LastCheckout = max(shopper.LastCheckout, guest.LastCheckout)
	book.saveShopper(shopper)
	if receipt := guest.First.Receipt; receipt.Result != "" && book.Receipts.get(receipt.Key) == nil {
		book.saveReceipt(receipt)
	}
	book.dropGuest(guest, shopper.ID)
	return notices, nil
}

// ForgetGuest drops the cart of a guest who has not been back. Idle guests are
// found without a lock, so it checks again.
type ForgetGuest struct {
	Guest ShopperID
}

func (ForgetGuest) Validate() error { return nil }

func (f ForgetGuest) Needs(keys *Keys) {
	keys.shopper(f.Guest)
	keys.firstOrder(f.Guest)
}

func (f ForgetGuest) Apply(book *Book) (forgotten bool, err error) {
	guest := book.Shoppers.get(f.Guest)
	if guest == nil || guest.KeepUntil.IsZero() || guest.KeepUntil.After(book.Now) {
		return false, nil
	}
	book.dropGuest(guest, guest.ID)
	return true, nil
}
