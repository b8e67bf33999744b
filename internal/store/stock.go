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

func saveMovements(log []shop.Movement) []statement {
	s := insertInto("movements", "sku, number, moved_at, quantity, from_place, to_place, order_id", len(log))
	for _, m := range log {
		s.args = append(s.args, string(m.SKU), m.Number, m.At.UnixMilli(), m.Quantity, int64(m.From), int64(m.To), int64(m.Order))
	}
	return []statement{s}
}
