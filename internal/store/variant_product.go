package store

import (
	"context"
	"slices"

	"doorbuster/internal/shop"
)

// ProductsOf returns the handle of the product of each variant that exists.
func (db *DB) ProductsOf(ctx context.Context, skus []shop.SKU) (map[shop.SKU]shop.Handle, error) {
	handles := make(map[shop.SKU]shop.Handle, len(skus))
	unique := slices.Compact(slices.Sorted(slices.Values(skus)))
	return handles, db.readList(ctx, variants.selectIn(unique, func(v *shop.Variant) { handles[v.SKU] = v.Product }))
}
