package app

import (
	"context"

	"doorbuster/internal/shop"
)

// Inventory returns a variant's exact counts.
func (a *App) Inventory(ctx context.Context, sku shop.SKU) (shop.Inventory, error) {
	if err := sku.Validate(); err != nil {
		return shop.Inventory{}, err
	}
	variant, err := a.db.Variant(ctx, sku)
	if err != nil {
		return shop.Inventory{}, err
	}
	return variant.Inventory(), nil
}

// Adjust receives or writes off units.
func (a *App) Adjust(ctx context.Context, r *Request, adjust shop.Adjust) (shop.Inventory, error) {
	return run(ctx, a.inventory, r, "adjust", adjust)
}

// Deduct sells units at once, without an order.
func (a *App) Deduct(ctx context.Context, r *Request, deduct shop.Deduct) (shop.Inventory, error) {
	stock, err := run(ctx, a.inventory, r, "deduct", deduct)
	a.results.deductions.count(r, err)
	return stock, err
}
