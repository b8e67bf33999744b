package app

import (
	"context"

	"doorbuster/internal/commit"
	"doorbuster/internal/shop"
)

// CreateProduct adds a product with its variants and their first stock.
func (a *App) CreateProduct(ctx context.Context, r *Request, draft shop.ProductDraft) (shop.Listing, error) {
	return run(ctx, a.inventory, r, "create product", shop.CreateProduct{ProductDraft: a.sanitised(draft)})
}

// EditProduct changes a product, and changes or adds the variants that the draft lists.
func (a *App) EditProduct(ctx context.Context, r *Request, draft shop.ProductDraft) (shop.Listing, error) {
	return run(ctx, a.inventory, r, "edit product", shop.EditProduct{ProductDraft: a.sanitised(draft)})
}

// EditVariant changes a variant's price.
func (a *App) EditVariant(ctx context.Context, edit shop.EditVariant) (shop.ListedVariant, error) {
	return commit.Run(ctx, a.inventory, edit)
}

// sanitised removes from a description whatever could run in a shopper's browser.
func (a *App) sanitised(draft shop.ProductDraft) shop.ProductDraft {
	if draft.Description != nil {
		draft.Description = new(a.html.Sanitize(*draft.Description))
	}
	return draft
}
