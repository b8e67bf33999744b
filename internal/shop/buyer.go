package shop

// A Buyer is whoever an order, a cart or a quote is for.
type Buyer struct {
	Shopper  ShopperID // empty on an operator's order for nobody in particular
	Guest    ShopperID // who they were before signing in with this token
	Operator bool      // an operator asks, whom shoppers' caps do not bind
	Verified bool
	Email    string // of a verified account

	// UsesTurn says that an operator orders for a customer who must have queued.
	UsesTurn bool `json:"-"`

	// Winner says that a draw places the order for them.
	Winner bool `json:"-"`

	// Network is where the request came from. It is empty for those whom no share binds.
	Network Origin `json:"-"`

	hashed *hashedNames // optional
}

// Queues reports whether the buyer has to wait for their turn, or their win, like any shopper.
func (b Buyer) Queues() bool { return !b.Operator || b.UsesTurn }

// Buyer is the account's owner, signed in.
func (a *AccountRecord) Buyer() Buyer {
	buyer := Buyer{Shopper: a.Shopper(), Verified: a.Verified}
	if a.Verified {
		buyer.Email = string(a.Login)
	}
	return buyer
}

// item locks a variant, and the tallies and the ticket that a buyer's order of it would use.
func (k *Keys) item(item Item, buyer Buyer, email string) {
	variant := k.book.Variants.want(k, item.SKU)
	if variant == nil {
		return
	}
	// Which offer is running is decided later, by the clock after the locks.
	for i := range variant.Offers {
		if offer := &variant.Offers[i]; !offer.Ended(k.book.Now) {
			k.claims(offer.claims(item, offer.limits(variant), k.member(&offer.SaleRules, buyer, email).names(email))...)
			k.firstOrder(buyer.Shopper)
			if offer.WaitingRoom != nil && buyer.Queues() && !k.peek {
				k.ticket(offer.Sale, buyer)
			}
		}
	}
}

// allow checks a whole line against stock and every limit. It returns others, which is what the
// order's other lines claim, with this line's claims added. A refusal over the quantity says how many could be had.
func (b *Book) allow(item Item, buyer Buyer, email string, others []Claim) ([]Claim, error) {
	variant := b.Variants.get(item.SKU)
	if variant == nil || !variant.Active {
		return nil, NoVariant(item.SKU)
	}
	offer := variant.running(b.Now)
	if err := b.has(variant, offer, item.Quantity); err != nil {
		return nil, err
	}
	if most := b.Settings.MaxUnitsPerVariant; !buyer.Operator && item.Quantity > most {
		return nil, Refuse(CodeLimitReached, "at most %d of %q can be ordered at once", most, item.SKU).leaving(item.SKU, most)
	}
	if offer == nil {
		return others, nil
	}
	limits, names := offer.limits(variant), b.asMember(&offer.SaleRules, buyer, email).names(email)
	if room, limit := b.tightestLimit(limits, buyer.Shopper, names, others); room < item.Quantity {
		return nil, limit.refuse(item.SKU, room)
	}
	return addClaims(others, offer.claims(item, limits, names)...), nil
}
