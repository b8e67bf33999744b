package store

import (
	"cmp"
	"context"
	"math"

	"doorbuster/internal/shop"
)

var movements = table[shop.SKU, shop.Movement]{
	name:    "movements",
	columns: "sku, number, moved_at, quantity, from_place, to_place, order_id",
	fields: func(m *shop.Movement) []any {
		return []any{&m.SKU, &m.Number, millis{&m.At}, &m.Quantity, &m.From, &m.To, &m.Order}
	},
}

// Movements returns up to limit of a variant's movements, newest first, starting after the given number if that is not zero.
func (db *DB) Movements(ctx context.Context, sku shop.SKU, after int64, limit int) ([]*shop.Movement, error) {
	return movements.find(ctx, db, "WHERE sku = ? AND number < ? ORDER BY number DESC LIMIT ?", sku, cmp.Or(after, math.MaxInt64), limit)
}

// VariantsBySKU returns those of some variants that exist.
func (db *DB) VariantsBySKU(ctx context.Context, skus []shop.SKU) (map[shop.SKU]*shop.Variant, error) {
	return variants.getAll(ctx, db, skus)
}
