package shop

import (
	"slices"
	"time"
)

// An Offer is a sale's terms for one variant. It is kept in the variant's row,
// so an order reads it under the lock that it takes anyway.
type Offer struct {
	Sale ID `json:"id"`
	SaleRules
	ItemTerms
}

// next is the offer that is running, or else the first to come.
func (v *Variant) next(now time.Time) *Offer {
	for i := range v.Offers {
		if now.Before(v.Offers[i].EndsAt) {
			return &v.Offers[i]
		}
	}
	return nil
}

func (v *Variant) running(now time.Time) *Offer {
	if offer := v.next(now); offer != nil && offer.Begun(now) {
		return offer
	}
	return nil
}

// offersBesides returns a copy of the offers, without one sale's and those that have ended.
func (v *Variant) offersBesides(sale ID, now time.Time) []Offer {
	return slices.DeleteFunc(slices.Clone(v.Offers), func(o Offer) bool { return o.Sale == sale || o.Ended(now) })
}

// open refuses unless the variant's sales let the buyer order it now.
func (v *Variant) open(now time.Time, buyer Buyer) error {
	if offer := v.running(now); offer != nil {
		switch {
		case offer.Paused:
			return Refuse(CodeSaleNotOpen, "the sale of %q is paused", v.SKU).about(v.SKU)
		case offer.RequireVerified && !buyer.Operator && !buyer.Verified:
			return Refuse(CodeForbidden, "the sale of %q is for accounts with a verified email address", v.SKU).about(v.SKU)
		}
		return nil
	}
	for _, offer := range v.Offers {
		if (offer.LockedUntilStart || offer.WaitingRoom != nil) && !offer.Begun(now) {
			return Refuse(CodeSaleNotOpen, "%q goes on sale at %s", v.SKU, offer.StartsAt.Format(time.RFC3339)).about(v.SKU)
		}
	}
	return nil
}

// SaleUnits is the tally of a variant's units that a sale has in orders.
func SaleUnits(sale ID, sku SKU) TallyKey { return tallyKey("sale", sale.String(), string(sku)) }

// claims are what an item takes of the offer: its units, then the buyer's
// allowance. They are counted even without a limit, which may yet be set.
func (o *Offer) claims(item Item, names []string) []Claim {
	units := Claim{Tally: SaleUnits(o.Sale, item.SKU), Count: item.Quantity, Limit: limitOf(o.MaxUnits)}
	return append([]Claim{units}, personalClaims(names, units.Tally, item.Quantity, limitOf(o.LimitPerCustomer))...)
}
