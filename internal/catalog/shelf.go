package catalog

import (
	"context"
	"fmt"
	"slices"
	"time"

	"doorbuster/internal/paging"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

const (
	maxShelfBytes = 4 << 20 // a page of very large products ends early
	shelveStep    = 64      // products that are read at once
	searchWait    = 2 * time.Second
)

// A shelf is the products of one page. It stays true for as long as the catalog
// version does, and holds neither stock nor prices.
type shelf struct {
	Products []*shop.Product
	Next     *string
	Bytes    int
}

// shelf is the one way from this process's caches to the products table.
func (c *Catalog) shelf(ctx context.Context, key viewKey) (*shelf, error) {
	return c.shelves.Get(ctx, key, c.fetchShelf)
}

// A sharedShelf is a shelf as nodes pass it to each other.
type sharedShelf struct {
	Shelf   shelf
	Missing bool // the key's handle names no product
}

// fetchShelf takes a shelf that some node has loaded, or else loads it for all.
func (c *Catalog) fetchShelf(ctx context.Context, key viewKey) (*shelf, error) {
	found, err := c.shared.Get(fmt.Sprintf("%#v", key), nil, func() (sharedShelf, error) {
		loaded, err := c.loadShelf(ctx, key)
		switch {
		case shop.CodeOf(err) == shop.CodeNotFound:
			return sharedShelf{Missing: true}, nil
		case err != nil:
			return sharedShelf{}, err
		}
		return sharedShelf{Shelf: *loaded}, nil
	})
	if found.Missing {
		return nil, shop.NoProduct(key.handle)
	}
	return &found.Shelf, err
}

func (c *Catalog) loadShelf(ctx context.Context, key viewKey) (*shelf, error) {
	if key.handle == "" {
		return c.loadList(ctx, key)
	}
	found, err := shelve(ctx, c.db, []store.Place{{Handle: key.handle}}, key.Status, 1, nil)
	switch {
	case err != nil:
		return nil, err
	case len(found.Products) == 0:
		return nil, shop.NoProduct(key.handle)
	case key.limit == 0:
		return found, nil
	}
	related, err := c.db.Neighbours(ctx, found.Products[0], key.limit)
	if err != nil {
		return nil, err
	}
	return shelve(ctx, c.db, related, shop.Active, key.limit, nil)
}

func (c *Catalog) loadList(ctx context.Context, key viewKey) (*shelf, error) {
	after, err := paging.Decode(key.after, 3)
	if err != nil {
		return nil, err
	}
	if key.search != "" {
		select {
		case c.searching <- struct{}{}:
			defer func() { <-c.searching }()
		case <-time.After(searchWait):
			return nil, shop.Refuse(shop.CodeBusy, "too many searches are waiting; try again in a moment")
		}
	}
	filter := shop.ProductFilter{Search: key.search, Category: key.category, Status: key.Status}
	return store.Offload(ctx, c.db, func(ctx context.Context, db *store.DB) (*shelf, error) {
		places, err := db.Places(ctx, filter, store.Place{Lead: after[0], Term: after[1], Handle: shop.Handle(after[2])}, key.limit+1)
		if err != nil {
			return nil, err
		}
		return shelve(ctx, db, places, key.Status, key.limit, func(i int) string {
			return paging.Encode(places[i].Lead, places[i].Term, string(places[i].Handle))
		})
	})
}

// shelve reads the products at the first limit places. Unless status is empty
// it leaves out those that have another: an index that was read a moment ago
// does not decide who sees a draft. cursor, if not nil, names the ith place.
func shelve(ctx context.Context, db *store.DB, places []store.Place, status shop.ProductStatus, limit int, cursor func(i int) string) (*shelf, error) {
	s, passed := new(shelf), 0
	for some := range slices.Chunk(places[:min(len(places), limit)], shelveStep) {
		if s.Bytes >= maxShelfBytes {
			break
		}
		byHandle, err := db.ProductsAt(ctx, some)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(some) && s.Bytes < maxShelfBytes; i, passed = i+1, passed+1 {
			if product := byHandle[some[i].Handle]; product != nil && (status == "" || product.Status == status) {
				s.Products, s.Bytes = append(s.Products, product), s.Bytes+product.Size()
			}
		}
	}
	if passed < len(places) && cursor != nil {
		s.Next = new(cursor(passed - 1))
	}
	return s, nil
}
