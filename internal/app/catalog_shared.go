package app

import (
	"context"
	"fmt"

	"doorbuster/internal/shop"
)

// A sharedShelf is a shelf as nodes pass it to each other.
type sharedShelf struct {
	Shelf   shelf
	Missing bool // the key's handle names no product
}

// fetchShelf takes a shelf that some node has loaded, or else loads it for all.
func (c *catalog) fetchShelf(ctx context.Context, key viewKey) (*shelf, error) {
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
