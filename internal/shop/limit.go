package shop

import (
	"cmp"
	"math"
	"slices"
)

// SaleLimits bind each buyer across several items of a sale.
type SaleLimits struct {
	LimitPerCustomer *int64 `json:"limit_per_customer,omitzero" doc:"Units of all the sale's items together, across a customer's orders."`
	LimitPerProduct  *int64 `json:"limit_per_product,omitzero" doc:"Units of one product's variants together, across a customer's orders."`
}

func (l SaleLimits) validate() error {
	return cmp.Or(validateLimit("limit_per_customer", l.LimitPerCustomer), validateLimit("limit_per_product", l.LimitPerProduct))
}

// A buyerName is one of the names that a buyer's limits are counted under.
type buyerName struct {
	prefix    TallyKey // of their tallies
	countOnly bool     // what others have put under this name does not stop them
}

// A personal key is 72 bits of who, and then 56 of what. So one buyer's tallies
// are neighbours, and an order changes one page for all of them.
const personBytes = 12

func nameOf(text string) buyerName { return buyerName{prefix: tallyKey(text)[:personBytes]} }

func mailName(mailbox Mailbox) buyerName { return nameOf("mail:" + string(mailbox)) }

func provedName(mailbox Mailbox) buyerName { return nameOf("proved:" + string(mailbox)) }

// names are who a buyer is, and the mailboxes that they use. Anyone can type an address, so
// the owner of a proved one is bound only by what was ordered with that proof.
func (b Buyer) names(email string) []buyerName {
	if known := b.hashed; known != nil && known.typed == email && known.proved == b.Email {
		return known.names
	}
	names := make([]buyerName, 0, 2)
	if b.Shopper != "" {
		names = append(names, nameOf(string(b.Shopper)))
	}
	var proved Mailbox
	if b.Email != "" {
		proved = MailboxOf(b.Email)
		names = append(names, provedName(proved), buyerName{prefix: mailName(proved).prefix, countOnly: true})
	}
	if email == "" {
		return names
	}
	if typed := MailboxOf(email); typed != proved {
		names = append(names, mailName(typed))
	}
	return names
}

// hashedNames are a buyer's names, given a typed address and a proved one.
type hashedNames struct {
	typed, proved string
	names         []buyerName
}

// HashNames works out beforehand what the buyer's limits are counted under, which would otherwise hold up a whole batch.
func (c *Checkout) HashNames() {
	c.Buyer.hashed = &hashedNames{typed: c.Email, proved: c.Buyer.Email, names: c.Buyer.names(c.Email)}
}

// personalClaims makes the same claim under each name that a buyer goes by.
func personalClaims(names []buyerName, what TallyKey, count, limit int64) []Claim {
	claims := make([]Claim, len(names))
	for i, name := range names {
		claims[i] = name.claim(subjectOf(what), Claim{Count: count, Limit: limit})
	}
	return claims
}

// subjectOf is the part of a personal key that says what is counted.
func subjectOf(what TallyKey) TallyKey { return what[:len(what)-personBytes] }

func (n buyerName) claim(subject TallyKey, claim Claim) Claim {
	if claim.Tally = n.prefix + subject; n.countOnly {
		claim.Limit = 0
	}
	return claim
}

// A buyerLimit is one of the limits that a sale puts on each buyer of a variant.
type buyerLimit struct {
	what   TallyKey
	most   int64 // zero for none
	reason Reason
	scope  string // for the message
}

// limits returns the variant's own limit, and then those that it shares with other variants.
// The first is counted even if it is not set, and the others can be worked out from it: see [RecountOrder].
func (o *Offer) limits(v *Variant) []buyerLimit {
	limits := []buyerLimit{{SaleUnits(o.Sale, v.SKU), limitOf(o.LimitPerCustomer), "limit_variant", ""}}
	if o.LimitPerProduct != nil {
		limits = append(limits, buyerLimit{
			tallyKey("product", o.Sale.String(), string(v.Product)), *o.LimitPerProduct, "limit_product", " and the rest of its product together",
		})
	}
	if o.LimitPerSale != nil {
		limits = append(limits, buyerLimit{tallyKey("whole sale", o.Sale.String()), *o.LimitPerSale, "limit_sale", " and the rest of its sale together"})
	}
	return limits
}

// claims are what a buyer's order of some units takes of the offer, whose limits are given.
// The units are counted even without max_units, which may yet be set.
func (o *Offer) claims(item Item, limits []buyerLimit, names []buyerName) []Claim {
	claims := append(make([]Claim, 0, 2+len(limits)*len(names)),
		Claim{Tally: limits[0].what, Count: item.Quantity, Limit: limitOf(o.MaxUnits)}, o.heldClaim(item.SKU, item.Quantity))
	for _, limit := range limits {
		claims = append(claims, personalClaims(names, limit.what, item.Quantity, limit.most)...)
	}
	return claims
}

// allowance names the tallies that [Book.allowance] reads.
func (k *Keys) allowance(offer *Offer, v *Variant, buyer Buyer) {
	k.claims(offer.claims(Item{SKU: v.SKU}, offer.limits(v), buyer.names(""))...)
	k.firstOrder(buyer.Shopper)
}

// allowance is how many more units of a variant a sale's limits let a buyer order, whatever the stock.
func (b *Book) allowance(offer *Offer, v *Variant, buyer Buyer) int64 {
	room, _ := b.tightestLimit(offer.limits(v), buyer.Shopper, buyer.names(""), nil)
	return room
}

// tightestLimit returns the limit that leaves a shopper least room, given what the other lines of their order claim.
func (b *Book) tightestLimit(limits []buyerLimit, shopper ShopperID, names []buyerName, others []Claim) (room int64, tightest buyerLimit) {
	room = math.MaxInt64
	for _, limit := range limits {
		for _, claim := range personalClaims(names, limit.what, 0, limit.most) {
			if left := max(0, b.headroom(shopper, claim)-claimed(others, claim.Tally)); claim.Limit > 0 && left <= room {
				room, tightest = left, limit
			}
		}
	}
	return room, tightest
}

// refuse names the limit that leaves room for only so many.
func (l buyerLimit) refuse(sku SKU, room int64) error {
	return Refuse(CodeLimitReached, "the limit for %q%s is %d for each customer, unpaid orders included", sku, l.scope, l.most).
		leaving(sku, room).Because(l.reason).With("limit", l.most).With("count", room)
}

func claimOn(claims []Claim, tally TallyKey) int {
	return slices.IndexFunc(claims, func(c Claim) bool { return c.Tally == tally })
}

func claimed(claims []Claim, tally TallyKey) int64 {
	if at := claimOn(claims, tally); at >= 0 {
		return claims[at].Count
	}
	return 0
}

// addClaims keeps one claim for each tally, so that a limit is checked against the whole order.
func addClaims(claims []Claim, more ...Claim) []Claim {
	for _, claim := range more {
		if at := claimOn(claims, claim.Tally); at >= 0 {
			claims[at].Count += claim.Count
		} else {
			claims = append(claims, claim)
		}
	}
	return claims
}
