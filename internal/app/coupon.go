package app

import (
	"context"
	"crypto/rand"

	"doorbuster/internal/commit"
	"doorbuster/internal/paging"
	"doorbuster/internal/shop"
)

// A Coupon is shown with how often it has been used.
type Coupon struct {
	shop.Coupon
	Uses int64 `json:"uses" doc:"Orders that use it, and have not expired or been cancelled."`
}

// A CouponBatch is single-use codes that were made together.
type CouponBatch struct {
	ID    shop.ID           `json:"id"`
	Codes []shop.CouponCode `json:"codes"`
}

// CreateCoupon adds a coupon.
func (a *App) CreateCoupon(ctx context.Context, r *Request, create shop.CreateCoupon) (Coupon, error) {
	coupon, err := run(ctx, a.inventory, r, "create coupon", create)
	return Coupon{Coupon: coupon}, err
}

// CreateCouponBatch adds single-use coupons with random codes.
func (a *App) CreateCouponBatch(ctx context.Context, r *Request, create shop.CreateCouponBatch) (batch CouponBatch, err error) {
	create.Random = rand.Text
	if batch.ID, err = run(ctx, a.upkeep, r, "create coupon batch", create); err != nil {
		return CouponBatch{}, err
	}
	coupons, err := a.db.Coupons(ctx, batch.ID, "", shop.MaxBatchOfCodes)
	for _, coupon := range coupons {
		batch.Codes = append(batch.Codes, coupon.Code)
	}
	return batch, err
}

// EditCoupon changes how long a coupon can be used.
func (a *App) EditCoupon(ctx context.Context, edit shop.EditCoupon) (Coupon, error) {
	if _, err := commit.Run(ctx, a.inventory, edit); err != nil {
		return Coupon{}, err
	}
	return a.Coupon(ctx, edit.Code)
}

// Coupon returns a coupon.
func (a *App) Coupon(ctx context.Context, code shop.CouponCode) (Coupon, error) {
	coupon, err := a.findCoupon(ctx, code)
	if err != nil {
		return Coupon{}, err
	}
	counted, err := a.withUses(ctx, coupon)
	return counted[0], err
}

func (a *App) findCoupon(ctx context.Context, code shop.CouponCode) (*shop.Coupon, error) {
	if code.Validate() != nil {
		return nil, shop.NoCoupon(code)
	}
	return a.db.Coupon(ctx, code)
}

// Coupons returns a page of a batch's coupons, or of those in no batch, by code.
func (a *App) Coupons(ctx context.Context, batch shop.ID, after string, limit int) (Page[Coupon], error) {
	if after != "" && shop.CouponCode(after).Validate() != nil {
		return Page[Coupon]{}, paging.BadCursor()
	}
	found, err := a.db.Coupons(ctx, batch, shop.CouponCode(after), limit+1)
	if err != nil {
		return Page[Coupon]{}, err
	}
	counted, err := a.withUses(ctx, found...)
	return paging.Of(counted, limit, func(c Coupon) string { return string(c.Code) }), err
}

func (a *App) withUses(ctx context.Context, coupons ...*shop.Coupon) ([]Coupon, error) {
	keys := make([]shop.TallyKey, len(coupons))
	for i, coupon := range coupons {
		keys[i] = coupon.Uses()
	}
	uses, err := a.db.Counts(ctx, keys)
	counted := make([]Coupon, len(coupons))
	for i, coupon := range coupons {
		counted[i] = Coupon{Coupon: *coupon, Uses: uses[i]}
	}
	return counted, err
}
