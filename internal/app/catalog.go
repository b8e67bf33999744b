package app

import (
	"context"
	"encoding/base64"
	"runtime"
	"strings"
	"time"
	"unicode/utf8"

	"doorbuster/internal/auth"
	"doorbuster/internal/cache"
	"doorbuster/internal/cluster"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

// A catalog answers reads of products from two caches. Shelves hold what only
// an edit can change, and views add the stock and prices of the moment.
type catalog struct {
	db     *store.DB
	shared *cluster.Cache[sharedShelf]

	products   *views[shop.Listing]
	pages      *views[Page[shop.Listing]]
	categories *views[Page[shop.Category]]
	shelves    *cache.Cache[viewKey, *shelf]
	images     *cache.Cache[shop.UploadID, *Picture]

	// searching has room for the searches that may run at once, which leaves
	// connections for every other read.
	searching chan struct{}
}

func newCatalog(db *store.DB, shared *cluster.Cache[sharedShelf]) *catalog {
	c := &catalog{db: db, shared: shared, images: newImageCache(), searching: make(chan struct{}, min(max(2, runtime.GOMAXPROCS(0)/2), 8))}
	c.products = newViews(32<<20, c.renderProduct)
	c.pages = newViews(32<<20, c.renderPage)
	c.categories = newViews(4<<20, c.renderCategories)
	c.shelves = cache.New[viewKey](cache.Options[*shelf]{Bytes: 32 << 20, Size: func(s *shelf) int { return entryBytes + s.Bytes }, Life: time.Minute})
	return c
}

// viewKeyFor starts the key of what a caller may see: only operators see products that are not active.
func (a *App) viewKeyFor(caller auth.Caller) viewKey {
	key := viewKey{version: a.profile().CatalogVersion}
	if !caller.Scope.Covers(auth.Read) {
		key.Status, key.plain = shop.Active, !a.On(shop.FeatureProductDetails)
	}
	return key
}

// Product returns a product.
func (a *App) Product(ctx context.Context, caller auth.Caller, handle shop.Handle) (*View[shop.Listing], error) {
	key := a.viewKeyFor(caller)
	if key.handle = handle; handle.Validate() != nil {
		return nil, shop.NoProduct(handle)
	}
	return a.catalog.products.get(ctx, key)
}

// Products returns a page of the products that fit a filter.
func (a *App) Products(ctx context.Context, caller auth.Caller, filter shop.ProductFilter, after string, limit int) (*View[Page[shop.Listing]], error) {
	if err := filter.Validate(); err != nil {
		return nil, err
	}
	key := a.viewKeyFor(caller)
	if key.Status == "" {
		key.Status = filter.Status
	} else if filter.Status != "" && filter.Status != key.Status {
		return nil, shop.Refuse(shop.CodeForbidden, "only an operator can list %s products", filter.Status)
	}
	key.Search, key.Category, key.after, key.limit = strings.TrimSpace(filter.Search), filter.Category, after, limit
	if key.Search != "" {
		if err := a.need(shop.FeatureSearch); err != nil {
			return nil, err
		}
	}
	return a.catalog.pages.get(ctx, key)
}

// Related returns up to limit other active products of a product's category.
func (a *App) Related(ctx context.Context, caller auth.Caller, handle shop.Handle, limit int) (*View[Page[shop.Listing]], error) {
	if err := a.need(shop.FeatureRelated); err != nil {
		return nil, err
	}
	key := a.viewKeyFor(caller)
	if key.handle, key.limit = handle, limit; handle.Validate() != nil {
		return nil, shop.NoProduct(handle)
	}
	return a.catalog.pages.get(ctx, key)
}

// Categories returns a page of categories, by name.
func (a *App) Categories(ctx context.Context, caller auth.Caller, after string, limit int) (*View[Page[shop.Category]], error) {
	key := a.viewKeyFor(caller)
	key.after, key.limit = after, limit
	return a.catalog.categories.get(ctx, key)
}

func (c *catalog) renderProduct(ctx context.Context, key viewKey) (shop.Listing, error) {
	page, err := c.renderPage(ctx, key)
	if err != nil {
		return shop.Listing{}, err
	}
	return page.Items[0], nil
}

func (c *catalog) renderPage(ctx context.Context, key viewKey) (Page[shop.Listing], error) {
	plain := key.plain
	key.plain = false // both versions are made of one shelf
	shelf, err := c.shelf(ctx, key)
	if err != nil {
		return Page[shop.Listing]{}, err
	}
	page, err := c.render(ctx, shelf)
	for i := 0; plain && i < len(page.Items); i++ {
		page.Items[i] = page.Items[i].Plain()
	}
	return page, err
}

func (c *catalog) render(ctx context.Context, shelf *shelf) (Page[shop.Listing], error) {
	listings, err := c.db.Listings(ctx, shelf.Products)
	return Page[shop.Listing]{Items: listings, Next: shelf.Next}, err
}

func (c *catalog) renderCategories(ctx context.Context, key viewKey) (Page[shop.Category], error) {
	after, err := decodeCursor(key.after, 1)
	if err != nil {
		return Page[shop.Category]{}, err
	}
	found, err := store.Offload(ctx, c.db, func(ctx context.Context, db *store.DB) ([]shop.Category, error) {
		return db.Categories(ctx, key.Status, after[0], key.limit+1)
	})
	return pageOf(found, key.limit, func(c shop.Category) string { return encodeCursor(c.Name) }), err
}

// encodeCursor makes a cursor of lines of text.
func encodeCursor(parts ...string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(strings.Join(parts, "\n")))
}

// decodeCursor returns the parts of a cursor, which are empty for the first page.
func decodeCursor(cursor string, count int) ([]string, error) {
	if cursor == "" {
		return make([]string, count), nil
	}
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	parts := strings.Split(string(text), "\n")
	if err != nil || len(parts) != count || !utf8.Valid(text) {
		return nil, shop.Invalid("after must be the next of an earlier page")
	}
	return parts, nil
}
