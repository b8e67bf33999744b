package shop

import "slices"

// setClaims replaces an order's claims, and counts the difference while the order has its units.
func (b *Book) setClaims(order *Order, claims []Claim) (changed bool) {
	if slices.Equal(order.Claims, claims) {
		return false
	}
	if order.Status.place() != Available {
		b.count(order.Claims, -1)
		b.count(claims, +1)
	}
	order.Claims = claims
	b.Orders.put(b, order.ID, order)
	return true
}

// endHeldClaims ends what an order claimed only until its units were sold.
func (b *Book) endHeldClaims(order *Order) {
	var kept []Claim
	for _, claim := range order.Claims {
		if claim.UntilSold {
			b.count([]Claim{claim}, -1)
		} else {
			kept = append(kept, claim)
		}
	}
	order.Claims = kept
}

// claimsAt returns an order's claims as they would be, had it been placed with another email address.
func (o *Order) claimsAt(email string) (claims []Claim) {
	old := MailboxOf(o.Email)
	from, proved, to := mailName(old).prefix, provedName(old).prefix, mailName(MailboxOf(email)).prefix
	if o.Email == "" { // it is counted only under its customer's name, which stays as a proved mailbox does
		from = nameOf(string(o.Shopper)).prefix
		proved = from
	}
	if from == to {
		return o.Claims
	}
	for _, claim := range o.Claims {
		who, subject := claim.Tally[:personBytes], claim.Tally[personBytes:]
		if who != from {
			claims = append(claims, claim)
			continue
		}
		if at := claimOn(o.Claims, proved+subject); at >= 0 { // the mailbox is still its buyer's
			claims, claim = append(claims, claim), o.Claims[at]
		}
		if claim.Tally = to + subject; claimOn(o.Claims, claim.Tally) < 0 {
			claims = append(claims, claim)
		}
	}
	return claims
}

// PassClaims counts what an order has used of limits and coupons under its present owner's names. It is safe to repeat.
type PassClaims struct {
	OnOrder
	Owner Buyer

	// Former are other mailboxes under which the order may be counted so far.
	Former []Mailbox
}

func (p PassClaims) Needs(keys *Keys) {
	if order := keys.book.Orders.want(keys, p.ID); order != nil {
		keys.claims(order.Claims...)
		keys.claims(p.claims(order)...)
	}
}

func (p PassClaims) Apply(book *Book) (changed bool, err error) {
	order := book.Orders.get(p.ID)
	if order == nil {
		return false, NoOrder(p.ID)
	}
	return book.setClaims(order, p.claims(order)), nil
}

func (p PassClaims) claims(order *Order) (claims []Claim) {
	names := p.Owner.names(order.Email)
	known := append(slices.Clone(names), nameOf(string(order.Shopper)))
	for _, mailbox := range p.Former {
		known = append(known, mailName(mailbox))
	}
	for _, claim := range order.Claims {
		who, subject := claim.Tally[:personBytes], claim.Tally[personBytes:]
		if !slices.ContainsFunc(known, func(name buyerName) bool { return name.prefix == who }) {
			claims = append(claims, claim)
			continue
		}
		// The first claim on a subject is never count-only, so it has the limit.
		for _, name := range names {
			if passed := name.claim(subject, claim); claimOn(claims, passed.Tally) < 0 {
				passed.Untallied = claim.Untallied && passed.Tally == claim.Tally
				claims = append(claims, passed)
			}
		}
	}
	return claims
}

// TaskRecount runs RecountOrder for every order of the sale that is its subject.
const TaskRecount TaskKind = "sale.recount"

// RecountOrder counts an order in those of a sale's tallies that were not kept when it was placed. It is safe to repeat.
type RecountOrder struct {
	OnOrder
	Sale   ID
	Limits SaleLimits
}

func (r RecountOrder) Needs(keys *Keys) {
	if order := keys.book.Orders.want(keys, r.ID); order != nil {
		keys.claims(order.Claims...)
		keys.claims(r.missing(order, keys.book.Variants.peek)...)
	}
}

func (r RecountOrder) Apply(book *Book) (changed bool, err error) {
	order := book.Orders.get(r.ID)
	if order == nil {
		return false, NoOrder(r.ID)
	}
	return book.setClaims(order, slices.Concat(order.Claims, r.missing(order, book.Variants.get))), nil
}

func (r RecountOrder) missing(order *Order, find func(SKU) *Variant) (claims []Claim) {
	offer := Offer{Sale: r.Sale, LimitPerSale: r.Limits.LimitPerCustomer, LimitPerProduct: r.Limits.LimitPerProduct}
	for _, line := range order.Items {
		variant := find(line.SKU)
		if variant == nil || line.Sale != r.Sale {
			continue
		}
		if order.Status == Pending {
			claims = append(claims, offer.heldClaim(line.SKU, line.Quantity))
		}
		// The line's own claims say under which names the buyer is counted.
		limits := offer.limits(variant)
		for _, own := range order.Claims {
			if own.Tally[personBytes:] != subjectOf(limits[0].what) {
				continue
			}
			for _, shared := range limits[1:] {
				claims = addClaims(claims, Claim{Tally: own.Tally[:personBytes] + subjectOf(shared.what), Count: line.Quantity})
			}
		}
	}
	return slices.DeleteFunc(claims, func(claim Claim) bool { return claimOn(order.Claims, claim.Tally) >= 0 })
}
