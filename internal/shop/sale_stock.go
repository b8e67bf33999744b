package shop

import "time"

// SaleUnits is the tally of a variant's units that a sale has in orders.
func SaleUnits(sale ID, sku SKU) TallyKey { return tallyKey("sale", sale.String(), string(sku)) }

// SaleHeld is the tally of those of its [SaleUnits] that are in pending orders.
func SaleHeld(sale ID, sku SKU) TallyKey { return tallyKey("held", sale.String(), string(sku)) }

func (o *Offer) heldClaim(sku SKU, quantity int64) Claim {
	return Claim{Tally: SaleHeld(o.Sale, sku), Count: quantity, UntilSold: true}
}

// Tallies names what [Offer.Stock] asks for.
func (o *Offer) Tallies(sku SKU) []TallyKey {
	return []TallyKey{SaleUnits(o.Sale, sku), SaleHeld(o.Sale, sku)}
}

// Stock is a variant's stock within the sale: what the sale can still sell, and what its own orders hold and have bought.
func (o *Offer) Stock(v *Variant, count func(TallyKey) int64) Stock {
	ordered, held := count(SaleUnits(o.Sale, v.SKU)), count(SaleHeld(o.Sale, v.SKU))
	stock := Stock{Available: v.Available, Held: held, Sold: ordered - held}
	if o.MaxUnits != nil {
		stock.Available = min(v.Available, max(0, *o.MaxUnits-ordered))
	}
	return stock
}

// UnitsLeft is how many units of a variant the sale can sell now, and how many more it could if holds ended.
// A hold from outside the sale is of use only while max_units leaves room for it.
func (o *Offer) UnitsLeft(v *Variant, count func(TallyKey) int64) (units, held int64) {
	if o.MaxUnits == nil {
		return v.Available, v.Held
	}
	stock := o.Stock(v, count)
	return stock.Available, max(0, min(v.Held, *o.MaxUnits-stock.Sold-stock.Available))
}

// unitsLeft names the tallies that [Book.unitsLeft] reads.
func (k *Keys) unitsLeft(offer *Offer, sku SKU) {
	k.claims(Claim{Tally: SaleUnits(offer.Sale, sku)}, offer.heldClaim(sku, 0))
}

func (b *Book) unitsLeft(offer *Offer, v *Variant) (units, held int64) {
	return offer.UnitsLeft(v, b.counted)
}

// Cap returns the offer whose max_units decides what shoppers can have of the variant, or nil.
func (v *ListedVariant) Cap(now time.Time) *Offer {
	if o := v.Sale; o != nil && o.MaxUnits != nil && (o.Begun(now) || o.IsDrop()) {
		return o
	}
	return nil
}

// has refuses unless a variant, and the sale that it is in, have so many units.
func (b *Book) has(v *Variant, offer *Offer, quantity int64) error {
	if offer == nil || offer.MaxUnits == nil {
		return v.has(quantity)
	}
	inSale := *v
	inSale.Available, inSale.Held = b.unitsLeft(offer, v)
	return inSale.has(quantity)
}
