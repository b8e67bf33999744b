package storefront

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"doorbuster/internal/auth"
	"doorbuster/internal/cache"
	"doorbuster/internal/locale"
	"doorbuster/internal/shop"
)

const (
	maxCategories = 50 // in the row above a list
	maxPromotions = 10 // of the newest sales, from which the home page picks one
	maxFeatured   = 8  // products of that sale

	frameTimeout = 2 * time.Second
	frameRetry   = time.Second
)

// A frame is what pages share for as long as the catalog version lasts.
type frame struct {
	*shop.Profile
	zone         *time.Location
	publicURL    string
	sendsMail    func() bool
	languages    *locale.Languages
	parts        *cache.Cache[partKey, string]
	destinations func() []string // the codes of the countries that the shop ships to
	extras
	retryAt time.Time // set if the extras could not be read, and so are an earlier frame's
}

type extras struct {
	categories []shop.Category
	legal      shop.Legal
	promotions []promotion // by end, so that a long sale hides no drop
}

// A promotion is a sale as the home page shows it.
type promotion struct {
	saleTerms
	products []shop.Handle
}

type frames struct {
	latest  atomic.Pointer[frame]
	loading sync.Mutex
}

// currentFrame never fails, and only one visit at a time waits for it: the page
// that says the database is away needs a frame too.
func (s *site) currentFrame(ctx context.Context) *frame {
	profile, known := s.app.Profile(), s.frames.latest.Load()
	if known != nil && known.CatalogVersion == profile.CatalogVersion && (known.retryAt.IsZero() || time.Now().Before(known.retryAt)) {
		return known
	}
	fresh := &frame{Profile: profile, zone: profile.Brand.Location(), publicURL: s.app.PublicURL(), languages: s.app.Languages(), sendsMail: s.app.Mail.SendsMail}
	fresh.parts, fresh.destinations = s.parts, sync.OnceValue(func() []string { return destinationsOf(profile) })
	if known != nil {
		fresh.extras = known.extras
	}
	if !s.frames.loading.TryLock() {
		return fresh
	}
	defer s.frames.loading.Unlock()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), frameTimeout)
	defer cancel()
	if loaded, err := s.loadExtras(ctx); err == nil {
		fresh.extras = loaded
	} else {
		fresh.retryAt = time.Now().Add(frameRetry)
	}
	s.frames.latest.Store(fresh)
	return fresh
}

func (s *site) loadExtras(ctx context.Context) (e extras, err error) {
	categories, err := s.app.Catalog.Categories(ctx, auth.Caller{}, "", maxCategories)
	if err != nil {
		return e, err
	}
	e.categories = categories.Value.Items
	if e.legal, err = s.app.Settings.Legal(ctx); err != nil {
		return e, err
	}
	sales, err := s.app.Promotions.Sales(ctx, "", maxPromotions)
	if err != nil {
		return e, err
	}
	for _, sale := range sales.Items {
		if !sale.Ended(time.Now()) {
			products, err := s.productsIn(ctx, sale)
			if err != nil {
				return e, err
			}
			e.promotions = append(e.promotions, promotion{termsOf(sale), products})
		}
	}
	slices.SortStableFunc(e.promotions, func(a, b promotion) int { return cmp.Or(a.EndsAt.Compare(b.EndsAt), a.StartsAt.Compare(b.StartsAt)) })
	return e, nil
}

func (s *site) productsIn(ctx context.Context, sale *shop.Sale) (products []shop.Handle, err error) {
	var skus []shop.SKU
	for _, item := range sale.Items[:min(len(sale.Items), 25*maxFeatured)] {
		skus = append(skus, item.SKU)
	}
	handles, err := s.app.Catalog.ProductsOf(ctx, skus)
	for _, sku := range skus {
		if len(products) < maxFeatured && !slices.Contains(products, handles[sku]) {
			products = append(products, handles[sku])
		}
	}
	return products, err
}
