package storefront

import (
	"net/http"
	"slices"

	"doorbuster/internal/auth"
	"doorbuster/internal/cache"
	"doorbuster/internal/shop"
	"doorbuster/internal/web"
)

// A line is one of a cart or an order, with what the catalog says of it now.
type line struct {
	shop.Line
	product shop.Listing // zero if it is no longer sold
	variant shop.ListedVariant
	why     note // it cannot be ordered
}

// fewer is the next lower quantity that could be had.
func (p page) fewer(l line) int64 {
	return max(1, min(l.Quantity-1, l.variant.Available, p.most(l.variant)))
}

// lines does without the catalog if it must: pictures are no reason to fail a checkout.
func (v *visit) lines(items []shop.Line, notices []shop.CartNotice) []line {
	lines, handles := make([]line, len(items)), v.handlesOf(items)
	for i := range lines {
		l := &lines[i]
		l.Line = items[i]
		if view, err := v.app.Catalog.Product(v.ctx, auth.Caller{}, handles[l.SKU]); err == nil {
			l.product = view.Value
		}
		if at := slices.IndexFunc(l.product.Variants, func(variant shop.ListedVariant) bool { return variant.SKU == l.SKU }); at >= 0 {
			l.variant = l.product.Variants[at]
		}
		if at := slices.IndexFunc(notices, func(notice shop.CartNotice) bool { return notice.SKU == l.SKU }); at >= 0 {
			l.why = v.explain(notices[at].Refusal)
		}
	}
	return lines
}

// A handleKey names the product that a variant is of, for as long as the catalog version lasts.
type handleKey struct {
	version int64
	sku     shop.SKU
}

func newHandleCache() *cache.Cache[handleKey, shop.Handle] {
	return cache.New[handleKey](cache.Options[shop.Handle]{Entries: 10_000})
}

// handlesOf leaves out the variants that are gone, and those that cannot be read.
func (v *visit) handlesOf(items []shop.Line) map[shop.SKU]shop.Handle {
	handles := make(map[shop.SKU]shop.Handle, len(items))
	var unknown []shop.SKU
	for _, item := range items {
		if handle, known := v.handles.GetIfPresent(handleKey{v.CatalogVersion, item.SKU}); known {
			handles[item.SKU] = handle
		} else {
			unknown = append(unknown, item.SKU)
		}
	}
	if unknown != nil {
		found, _ := v.app.Catalog.ProductsOf(v.ctx, unknown)
		for sku, handle := range found {
			handles[sku] = handle
			v.handles.Set(handleKey{v.CatalogVersion, sku}, handle)
		}
	}
	return handles
}

func (v *visit) cart() error { return v.showCart(http.StatusOK, v.done()) }

func (v *visit) showCart(status int, why note) error {
	cart, err := v.app.Selling.Cart(v.ctx, v.Caller, shop.Estimate{})
	if err != nil {
		return err
	}
	return v.show(status, cartPage(v.page, cart, v.lines(cart.Items, cart.Notices), why))
}

// changeCart takes the quantity that the line is to have, so it is safe to repeat.
func (v *visit) changeCart() error {
	item, err := v.item()
	if err == nil {
		_, err = v.app.Selling.SetInCart(v.ctx, v.Caller, item)
	}
	if refusal := refusalIn(err); refusal != nil {
		return v.showCart(web.StatusOf(refusal.Code), v.explain(refusal))
	} else if err != nil {
		return err
	}
	return v.redirect("/cart")
}
