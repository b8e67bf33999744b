package shop

import "slices"

// A FirstOrder is what a guest's row says of the first order that they placed. Most buyers in a drop are
// guests who order once, and their row is written anyway. So it stands in for that order's label, its
// receipt, and the tallies under the guest's own name, each of which would be a row with a random key.
type FirstOrder struct {
	ID      ID
	Receipt Receipt // empty if the request had no key
}

// startWith makes an order a guest's first. Its claims under their own name are read from the order itself.
func (s *Shopper) startWith(order *Order) {
	s.First.ID = order.ID
	if len(order.Claims) == 0 {
		return
	}
	own := nameOf(string(s.ID)).prefix
	for i := range order.Claims {
		order.Claims[i].Untallied = order.Claims[i].Tally[:personBytes] == own
	}
}

// IsFirstOrder reports whether an order that was just placed is found through its guest's row, and so needs no label.
func (b *Book) IsFirstOrder(order *Order) bool {
	guest := b.Shoppers.ifLoaded(order.Shopper)
	return guest != nil && guest.First.ID == order.ID
}

// firstOrder reads what [Book.untallied] needs.
func (k *Keys) firstOrder(shopper ShopperID) {
	if !shopper.IsGuest() {
		return
	}
	if guest := k.book.Shoppers.peek(shopper); guest != nil && guest.First.ID != 0 {
		k.book.Orders.peek(guest.First.ID)
	}
}

// untallied is what a shopper has claimed of a tally besides what its row says.
func (b *Book) untallied(shopper ShopperID, tally TallyKey) int64 {
	if !shopper.IsGuest() {
		return 0
	}
	guest := b.Shoppers.get(shopper)
	if guest == nil || guest.First.ID == 0 {
		return 0
	}
	first := b.Orders.get(guest.First.ID)
	if at := claimOn(first.Claims, tally); at >= 0 && first.Claims[at].Untallied {
		return first.Claims[at].Count
	}
	return 0
}

// releaseClaims takes an order's claims off their tallies, and leaves none untallied. A late payment takes
// them again without the guest's lock, so only their tallies can keep out another order of that guest's.
func (b *Book) releaseClaims(order *Order) {
	b.count(order.Claims, -1)
	order.Claims = slices.Clone(order.Claims)
	for i := range order.Claims {
		order.Claims[i].Untallied = false
	}
}

// A Handover labels a guest's orders as those of an heir, who may be the same guest, as the guest's row goes.
type Handover struct {
	From, To ShopperID
	First    ID // which had no label; zero if there is none
}

// dropGuest needs [Keys.firstOrder].
func (b *Book) dropGuest(guest *Shopper, heir ShopperID) {
	handover := Handover{From: guest.ID, To: heir}
	if first := guest.First.ID; first != 0 && !b.Orders.get(first).Erased() {
		handover.First = first
	}
	b.Handovers = append(b.Handovers, handover)
	b.Shoppers.put(b, guest.ID, nil)
}
