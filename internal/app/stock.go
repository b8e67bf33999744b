package app

import (
	"context"

	"doorbuster/internal/paging"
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

// StockOf returns some variants with their exact counts, in the order asked for.
func (a *App) StockOf(ctx context.Context, skus ...shop.SKU) ([]*shop.Variant, error) {
	found, err := a.db.VariantsBySKU(ctx, skus)
	if err != nil {
		return nil, err
	}
	variants := make([]*shop.Variant, len(skus))
	for i, sku := range skus {
		if variants[i] = found[sku]; variants[i] == nil {
			return nil, shop.NoVariant(sku)
		}
	}
	return variants, nil
}

// Movements returns a page of a variant's history, newest first.
func (a *App) Movements(ctx context.Context, sku shop.SKU, after string, limit int) (Page[*shop.Movement], error) {
	return paging.ByID(after, limit, func(m *shop.Movement) shop.ID { return shop.ID(m.Number) }, func(after shop.ID, limit int) ([]*shop.Movement, error) {
		return a.db.Movements(ctx, sku, int64(after), limit)
	})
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
