package app

import (
	"context"
	"unicode/utf8"

	"doorbuster/internal/paging"
	"doorbuster/internal/shop"
)

// Inventory returns a variant's exact counts.
func (s *Selling) Inventory(ctx context.Context, sku shop.SKU) (shop.Inventory, error) {
	if err := sku.Validate(); err != nil {
		return shop.Inventory{}, err
	}
	variant, err := s.db.Variant(ctx, sku)
	if err != nil {
		return shop.Inventory{}, err
	}
	if variant.Removed() {
		return shop.Inventory{}, shop.NoVariant(sku)
	}
	return variant.Inventory(), nil
}

// An InventoryItem is a variant's exact counts, with what it is.
type InventoryItem struct {
	shop.Inventory
	Product shop.Handle `json:"product"`
	Title   string      `json:"title"`
}

// Inventories returns a page of the variants whose SKUs have a prefix, by SKU.
func (s *Selling) Inventories(ctx context.Context, prefix, after string, limit int) (Page[InventoryItem], error) {
	if !utf8.ValidString(prefix) {
		return Page[InventoryItem]{}, shop.Invalid("the start of a SKU must be valid UTF-8")
	}
	cursor, err := paging.Decode(after, 1)
	if err != nil {
		return Page[InventoryItem]{}, err
	}
	found, err := s.db.VariantsAfter(ctx, prefix, shop.SKU(cursor[0]), limit+1)
	items := make([]InventoryItem, len(found))
	for i, variant := range found {
		items[i] = InventoryItem{Inventory: variant.Inventory(), Product: variant.Product, Title: variant.Title}
	}
	return paging.Of(items, limit, func(item InventoryItem) string { return paging.Encode(string(item.SKU)) }), err
}

// StockOf returns some variants with their exact counts, in the order asked for.
func (s *Selling) StockOf(ctx context.Context, skus ...shop.SKU) ([]*shop.Variant, error) {
	found, err := s.db.VariantsBySKU(ctx, skus)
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
func (s *Selling) Movements(ctx context.Context, sku shop.SKU, after string, limit int) (Page[*shop.Movement], error) {
	return paging.ByID(after, limit, func(m *shop.Movement) shop.ID { return shop.ID(m.Number) }, func(after shop.ID, limit int) ([]*shop.Movement, error) {
		return s.db.Movements(ctx, sku, int64(after), limit)
	})
}

// Adjust receives or writes off units.
func (s *Selling) Adjust(ctx context.Context, r *Request, adjust shop.Adjust) (shop.Inventory, error) {
	return run(ctx, s.lanes.inventory, r, "adjust", adjust)
}

// Deduct sells units at once, without an order.
func (s *Selling) Deduct(ctx context.Context, r *Request, deduct *shop.Deduct) (*shop.Inventory, error) {
	stock, err := runByReference(ctx, s.lanes.inventory, r, "deduct", deduct)
	s.results.deductions.count(r, err)
	return stock, err
}
