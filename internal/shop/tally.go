package shop

import (
	"encoding/base64"
	"math"
)

// A Tally counts something that orders use up: a sale's units, a coupon's uses,
// one buyer's share of either. At zero it has no row.
type Tally struct {
	Key   TallyKey
	Count int64
}

// A TallyKey is a hash of what is counted, so it holds no buyer's address.
type TallyKey string

func tallyKey(parts ...string) TallyKey {
	sum := hashOf(parts...)
	return TallyKey(base64.RawURLEncoding.AppendEncode(make([]byte, 0, 24), sum[:]))
}

// A Claim is an order's part of a tally. It counts for as long as the order has
// its units, and keeps the limit under which the order was placed.
type Claim struct {
	Tally TallyKey `json:"tally"`
	Count int64    `json:"n"`
	Limit int64    `json:"max,omitzero"` // zero for none

	// UntilPaid ends the claim sooner: once the order is paid for.
	UntilPaid bool `json:"until_paid,omitzero"`
	// UntilSold ends it once the units are no longer only held.
	UntilSold bool `json:"held,omitzero"`

	// Untallied leaves it out of the tally's row: see [FirstOrder].
	Untallied bool `json:"own,omitzero"`
}

// claims locks tallies.
func (k *Keys) claims(claims ...Claim) {
	for _, claim := range claims {
		k.book.Tallies.want(k, claim.Tally)
	}
}

func (b *Book) counted(key TallyKey) int64 {
	if tally := b.Tallies.get(key); tally != nil {
		return tally.Count
	}
	return 0
}

// headroom is how much more the tightest of the claims' limits allows a shopper.
func (b *Book) headroom(shopper ShopperID, claims ...Claim) int64 {
	room := int64(math.MaxInt64)
	for _, claim := range claims {
		if claim.Limit > 0 {
			room = min(room, max(0, claim.Limit-b.counted(claim.Tally)-b.untallied(shopper, claim.Tally)))
		}
	}
	return room
}

// count adds claims to their tallies, or takes them off again if sign is -1.
func (b *Book) count(claims []Claim, sign int64) {
	for _, claim := range claims {
		if claim.Untallied {
			continue
		}
		var tally *Tally
		if count := b.counted(claim.Tally) + sign*claim.Count; count != 0 {
			tally = &Tally{Key: claim.Tally, Count: count}
		}
		b.Tallies.put(b, claim.Tally, tally)
	}
}

// validateLimit accepts an optional limit. Zero is refused: it could mean none, or nothing.
func validateLimit(field string, limit *int64) error {
	return validateIfSet(limit, func(n int64) error { return within(field, n, 1, MaxStock) })
}

// limitOf is an optional limit as a Claim holds it.
func limitOf(limit *int64) (n int64) {
	setIfSet(&n, limit)
	return n
}
