package shop

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"
)

// Limits on coupons.
const (
	MaxCodeBytes     = 64
	MaxBatchOfCodes  = 10_000
	RandomCodeLength = 12
)

// ReasonCouponGuesses refuses any code, after too many that do not exist.
const ReasonCouponGuesses Reason = "coupon_guesses"

// A CouponCode is what a buyer types. Letter case, full-width letters and spaces around it do not matter.
type CouponCode string

// Key is the one spelling under which the coupon is stored.
func (c CouponCode) Key() CouponCode {
	return CouponCode(strings.ToUpper(strings.TrimSpace(string(c))))
}

// narrow spells full-width letters, digits and signs, which a Chinese or Japanese keyboard types, in ASCII.
func (c CouponCode) narrow() CouponCode { return CouponCode(width.Fold.String(string(c))) }

// Spellings are the keys under which to look for a code, in order. Format 1 could store one in full-width letters.
func (c CouponCode) Spellings() []CouponCode {
	return slices.Compact([]CouponCode{c.Key(), c.narrow().Key()})
}

// Validate refuses text that no coupon can have as its code.
func (c CouponCode) Validate() error {
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	if key := string(c.narrow().Key()); key == "" || len(key) > MaxCodeBytes || strings.ContainsFunc(key, odd) {
		return Invalid("code %.80q must be 1 to %d bytes of letters, digits, - and _", c, MaxCodeBytes)
	}
	return nil
}

// A Coupon takes something off an order's subtotal.
type Coupon struct {
	Code  CouponCode `json:"code"`
	Batch ID         `json:"batch,omitzero"`
	CouponTerms
	CouponCaps
	Disabled bool `json:"disabled"`

	DisabledWithBatch bool `json:"disabled_with_batch,omitzero" doc:"Enabling its batch enables it. A code that was disabled alone stays so."`
}

// A CouponState says whether a coupon can be used, or why not.
type CouponState string

const (
	CouponActive    CouponState = "active"
	CouponScheduled CouponState = "scheduled"
	CouponUsedUp    CouponState = "used_up"
	CouponEnded     CouponState = "ended"
	CouponDisabled  CouponState = "disabled"
)

// State is that of a coupon which so many orders use.
func (c *Coupon) State(now time.Time, uses int64) CouponState {
	switch {
	case c.Disabled:
		return CouponDisabled
	case !c.EndsAt.IsZero() && !now.Before(c.EndsAt):
		return CouponEnded
	case c.MaxUses != nil && uses >= *c.MaxUses:
		return CouponUsedUp
	case now.Before(c.StartsAt):
		return CouponScheduled
	}
	return CouponActive
}

// CouponTerms say what a coupon is worth, and when.
type CouponTerms struct {
	PercentOff  Percent   `json:"percent_off,omitzero" example:"10"`
	AmountOff   Money     `json:"amount_off,omitzero" doc:"Instead of percent_off. It never takes off more than the subtotal."`
	MinSubtotal Money     `json:"min_subtotal,omitzero"`
	StartsAt    time.Time `json:"starts_at,omitzero"`
	EndsAt      time.Time `json:"ends_at,omitzero"`
}

func (t CouponTerms) validate() error {
	switch {
	case (t.PercentOff == 0) == (t.AmountOff == 0):
		return Invalid("give either %s or %s, above 0", Field("percent_off"), Field("amount_off"))
	case !t.EndsAt.IsZero() && !t.EndsAt.After(t.StartsAt):
		return Invalid("%s must be after %s", Field("ends_at"), Field("starts_at"))
	}
	return cmp.Or(t.PercentOff.validate("percent_off"), t.AmountOff.validate("amount_off"), t.MinSubtotal.validate("min_subtotal"))
}

// CouponCaps count the orders that have not expired or been cancelled.
type CouponCaps struct {
	MaxUses            *int64 `json:"max_uses,omitzero"`
	MaxUsesPerCustomer *int64 `json:"max_uses_per_customer,omitzero"`
}

func (c CouponCaps) validateCaps() error {
	return cmp.Or(validateLimit("max_uses", c.MaxUses), validateLimit("max_uses_per_customer", c.MaxUsesPerCustomer))
}

// Uses is the tally of the orders that use the coupon.
func (c *Coupon) Uses() TallyKey { return tallyKey("coupon", string(c.Code.Key())) }

// claims are what one order takes of the coupon: a use, then the buyer's own.
func (c *Coupon) claims(names []buyerName) []Claim {
	claims := []Claim{{Tally: c.Uses(), Count: 1, Limit: limitOf(c.MaxUses)}}
	if c.MaxUsesPerCustomer != nil {
		claims = append(claims, personalClaims(names, claims[0].Tally, 1, *c.MaxUsesPerCustomer)...)
	}
	return claims
}

// coupon names a coupon, and once it is loaded, the tallies that an order would count in.
func (k *Keys) coupon(code CouponCode, buyer Buyer, email string) {
	if code == "" || code.Validate() != nil {
		return
	}
	for _, key := range code.Spellings() {
		if coupon := k.book.Coupons.peek(key); coupon != nil {
			k.claims(coupon.claims(buyer.names(email))...)
			k.firstOrder(buyer.Shopper)
		}
	}
}

// couponTyped returns the coupon that a code means, or nil.
func (b *Book) couponTyped(code CouponCode) (coupon *Coupon) {
	if code != "" && code.Validate() == nil {
		for _, key := range code.Spellings() {
			coupon = cmp.Or(coupon, b.Coupons.get(key))
		}
	}
	return coupon
}

// redeem returns a coupon that the buyer can use now, with its claims, or nil if they gave no code.
func (b *Book) redeem(code CouponCode, buyer Buyer, email string) (*Coupon, []Claim, error) {
	if code.Key() == "" {
		return nil, nil, nil
	}
	refuse := func(reason Reason, why string) (*Coupon, []Claim, error) {
		return nil, nil, Refuse(CodeCouponUnavailable, "the coupon %.80q %s", code, why).At("coupon").Because(reason)
	}
	coupon := b.couponTyped(code)
	if coupon == nil {
		return refuse("coupon_unknown", "does not exist")
	}
	claims := coupon.claims(buyer.names(email))
	switch {
	case b.Now.Before(coupon.StartsAt):
		return refuse("coupon_early", "cannot be used yet")
	case coupon.Disabled, !coupon.EndsAt.IsZero() && !b.Now.Before(coupon.EndsAt):
		return refuse("coupon_ended", "has ended")
	case b.headroom("", claims[0]) == 0:
		return refuse("coupon_used_up", "has been used up")
	case b.headroom(buyer.Shopper, claims[1:]...) == 0:
		return refuse("coupon_used_by_you", "has been used by this customer as often as it can be")
	}
	return coupon, claims, nil
}

// NoCoupon refuses an operator a code that the shop does not have.
func NoCoupon(code CouponCode) error {
	return Refuse(CodeNotFound, "no coupon has the code %.80q", code)
}

// CreateCoupon adds a coupon.
type CreateCoupon struct {
	Code CouponCode `json:"code" example:"SPRING10"`
	CouponTerms
	CouponCaps
}

func (c CreateCoupon) Validate() error {
	return cmp.Or(c.Code.Validate(), c.validate(), c.validateCaps())
}

func (c CreateCoupon) Needs(keys *Keys) { keys.book.Coupons.want(keys, c.Code.narrow().Key()) }

func (c CreateCoupon) Apply(book *Book) (Coupon, error) {
	c.Code = c.Code.narrow()
	if other := book.Coupons.get(c.Code.Key()); other != nil {
		return Coupon{}, Refuse(CodeConflict, "a coupon already has the code %q", other.Code)
	}
	coupon := &Coupon{Code: CouponCode(strings.TrimSpace(string(c.Code))), CouponTerms: c.CouponTerms, CouponCaps: c.CouponCaps}
	book.Coupons.put(book, c.Code.Key(), coupon)
	return *coupon, nil
}

// CreateCouponBatch adds single-use coupons whose codes cannot be guessed.
type CreateCouponBatch struct {
	Prefix string `json:"prefix,omitzero" doc:"Starts every code." example:"VIP-"`
	Count  int    `json:"count" example:"100"`
	CouponTerms

	// Random returns at least RandomCodeLength capital letters and digits.
	Random func() string `json:"-"`
}

func (c CreateCouponBatch) Validate() error {
	if CouponCode(c.Prefix+strings.Repeat("X", RandomCodeLength)).Validate() != nil {
		return Invalid("%s must be up to %d bytes of letters, digits, - and _", Field("prefix"), MaxCodeBytes-RandomCodeLength)
	}
	return cmp.Or(within("count", c.Count, 1, MaxBatchOfCodes), c.validate())
}

// Size is roughly how many bytes the coupons take.
func (c CreateCouponBatch) Size() int { return SmallCommand * max(1, c.Count) }

// Needs names nothing: should a code be taken, the primary key fails the batch, and its retry draws again.
func (CreateCouponBatch) Needs(*Keys) {}

// Apply returns only the batch's id, so that the codes stay out of its receipt.
func (c CreateCouponBatch) Apply(book *Book) (ID, error) {
	batch, once := book.NewID(), CouponCaps{MaxUses: new(int64(1))}
	for range c.Count {
		code := CouponCode(c.Prefix + c.Random()[:RandomCodeLength]).narrow().Key()
		book.Coupons.put(book, code, &Coupon{Code: code, Batch: batch, CouponTerms: c.CouponTerms, CouponCaps: once})
	}
	return batch, nil
}
