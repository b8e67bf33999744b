package app

import (
	"context"
	"encoding/base64"

	"doorbuster/internal/auth"
	"doorbuster/internal/commit"
	"doorbuster/internal/shop"
)

// CreateProduct adds a product with its variants and their first stock.
func (a *App) CreateProduct(ctx context.Context, r *Request, draft shop.ProductDraft) (shop.Listing, error) {
	return run(ctx, a.inventory, r, "create product", shop.CreateProduct{ProductDraft: a.sanitised(draft)})
}

// EditProduct changes a product, and changes or adds the variants that the draft lists.
func (a *App) EditProduct(ctx context.Context, draft shop.ProductDraft) (shop.Listing, error) {
	return commit.Run(ctx, a.inventory, shop.EditProduct{ProductDraft: a.sanitised(draft)})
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

// Product returns a product. Only operators see one that is not active.
func (a *App) Product(ctx context.Context, caller auth.Caller, handle shop.Handle) (shop.Listing, error) {
	if handle.Validate() != nil {
		return shop.Listing{}, shop.NoProduct(handle)
	}
	listing, err := a.db.Listing(ctx, handle)
	if err == nil && listing.Status != shop.Active && !caller.Scope.Covers(auth.Read) {
		return shop.Listing{}, shop.NoProduct(handle)
	}
	return listing, err
}

// Products returns a page of products, by handle.
func (a *App) Products(ctx context.Context, caller auth.Caller, after string, limit int) (Page[shop.Listing], error) {
	handle, err := base64.RawURLEncoding.DecodeString(after)
	if err != nil {
		return Page[shop.Listing]{}, shop.Invalid("after must be the next of an earlier page")
	}
	found, err := a.db.Listings(ctx, !caller.Scope.Covers(auth.Read), shop.Handle(handle), limit+1)
	return pageOf(found, limit, func(l shop.Listing) string { return base64.RawURLEncoding.EncodeToString([]byte(l.Handle)) }), err
}
