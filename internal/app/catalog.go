package app

import (
	"context"
	"strings"

	"doorbuster/internal/auth"
	"doorbuster/internal/catalog"
	"doorbuster/internal/shop"
)

// edition is the catalog that a caller may see: only operators see products that are not active.
func (a *App) edition(caller auth.Caller) catalog.Edition {
	edition := catalog.Edition{Version: a.Profile().CatalogVersion}
	if !caller.Scope.Covers(auth.Read) {
		edition.Status, edition.Plain = shop.Active, !a.On(shop.FeatureProductDetails)
	}
	return edition
}

// Product returns a product.
func (a *App) Product(ctx context.Context, caller auth.Caller, handle shop.Handle) (*catalog.View[shop.Listing], error) {
	return a.catalog.Product(ctx, a.edition(caller), handle)
}

// Products returns a page of the products that fit a filter.
func (a *App) Products(ctx context.Context, caller auth.Caller, filter shop.ProductFilter, after string, limit int) (*catalog.View[Page[shop.Listing]], error) {
	if err := filter.Validate(); err != nil {
		return nil, err
	}
	edition, search := a.edition(caller), strings.TrimSpace(filter.Search)
	if edition.Status == "" {
		edition.Status = filter.Status
	} else if filter.Status != "" && filter.Status != edition.Status {
		return nil, shop.Refuse(shop.CodeForbidden, "only an operator can list %s products", filter.Status)
	}
	if search != "" {
		if err := a.need(shop.FeatureSearch); err != nil {
			return nil, err
		}
	}
	return a.catalog.Products(ctx, edition, search, filter.Category, after, limit)
}

// Related returns up to limit other active products of a product's category.
func (a *App) Related(ctx context.Context, caller auth.Caller, handle shop.Handle, limit int) (*catalog.View[Page[shop.Listing]], error) {
	if err := a.need(shop.FeatureRelated); err != nil {
		return nil, err
	}
	return a.catalog.Related(ctx, a.edition(caller), handle, limit)
}

// Categories returns a page of categories, by name.
func (a *App) Categories(ctx context.Context, caller auth.Caller, after string, limit int) (*catalog.View[Page[shop.Category]], error) {
	return a.catalog.Categories(ctx, a.edition(caller), after, limit)
}

// ProductsOf returns the handle of the product of each variant that exists.
func (a *App) ProductsOf(ctx context.Context, skus []shop.SKU) (map[shop.SKU]shop.Handle, error) {
	return a.db.ProductsOf(ctx, skus)
}
