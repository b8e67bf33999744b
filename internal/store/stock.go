package store

import (
	"context"

	"doorbuster/internal/shop"
)

var variants = table[shop.SKU, shop.Variant]{
	name:    "variants",
	columns: "sku, product, title, active, price, available, held, sold, received, movements, offers",
	fields: func(v *shop.Variant) []any {
		return []any{&v.SKU, &v.Product, &v.Title, &v.Active, &v.Price, &v.Available, &v.Held, &v.Sold, &v.Received, &v.Movements, asList(&v.Offers)}
	},
	key: func(v *shop.Variant) shop.SKU { return v.SKU },
}

// Variant returns a variant as last committed.
func (db *DB) Variant(ctx context.Context, sku shop.SKU) (*shop.Variant, error) {
	return variants.get(ctx, db, sku, shop.NoVariant(sku))
}

// VariantsBySKU returns those of some variants that exist.
func (db *DB) VariantsBySKU(ctx context.Context, skus []shop.SKU) (map[shop.SKU]*shop.Variant, error) {
	return variants.getAll(ctx, db, skus)
}
