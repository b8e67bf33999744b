package store

import (
	"context"

	"doorbuster/internal/shop"
)

var products = table[shop.Handle, shop.Product]{
	name:    "products",
	columns: "handle, id, title, status, category, created_at, options, choices, images, description",
	fields: func(p *shop.Product) []any {
		return []any{
			&p.Handle, &p.ID, &p.Title, &p.Status, &p.Category, millis{&p.CreatedAt},
			asJSON(&p.Options), asJSON(&p.Choices), asJSON(&p.Images), &p.Description,
		}
	},
	key: func(p *shop.Product) shop.Handle { return p.Handle },
}

// Listing returns a product with its variants.
func (db *DB) Listing(ctx context.Context, handle shop.Handle) (shop.Listing, error) {
	product, err := products.get(ctx, db, handle, shop.NoProduct(handle))
	if err != nil {
		return shop.Listing{}, err
	}
	listings, err := db.listings(ctx, []*shop.Product{product})
	if err != nil {
		return shop.Listing{}, err
	}
	return listings[0], nil
}

// Listings returns up to limit products whose handles come after the given one.
func (db *DB) Listings(ctx context.Context, activeOnly bool, after shop.Handle, limit int) ([]shop.Listing, error) {
	found, err := products.find(ctx, db, "WHERE handle > ? AND (status = 'active' OR NOT ?) ORDER BY handle LIMIT ?", after, activeOnly, limit)
	if err != nil {
		return nil, err
	}
	return db.listings(ctx, found)
}

func (db *DB) listings(ctx context.Context, found []*shop.Product) ([]shop.Listing, error) {
	var skus []shop.SKU
	for _, product := range found {
		for _, choice := range product.Choices {
			skus = append(skus, choice.SKU)
		}
	}
	bySKU, err := variants.getAll(ctx, db, skus)
	if err != nil {
		return nil, err
	}
	listings := make([]shop.Listing, len(found))
	for i, product := range found {
		listings[i] = product.Listing(func(sku shop.SKU) *shop.Variant { return bySKU[sku] })
	}
	return listings, nil
}
