package store

import (
	"context"
	"time"

	"doorbuster/internal/shop"
)

var wishlists = table[shop.ShopperID, shop.Wishlist]{
	name:    "wishlists",
	columns: "shopper, expires_at, wishes",
	fields:  func(w *shop.Wishlist) []any { return []any{&w.Shopper, millis{&w.ExpiresAt}, asJSON(&w.Wishes)} },
	key:     func(w *shop.Wishlist) shop.ShopperID { return w.Shopper },
}

// Wishes returns what is on a shopper's wishlist, newest first.
func (db *DB) Wishes(ctx context.Context, shopper shop.ShopperID) ([]shop.Wish, error) {
	list, err := wishlists.get(ctx, db, shopper, nil)
	if list == nil {
		return nil, err
	}
	return list.Wishes, err
}

// IdleWishlists returns up to limit guests' wishlists that had expired by now. It takes no lock.
func (db *DB) IdleWishlists(ctx context.Context, now time.Time, limit int) ([]*shop.Wishlist, error) {
	return wishlists.find(ctx, db, "WHERE expires_at BETWEEN 1 AND ? ORDER BY expires_at LIMIT ?", now.UnixMilli(), limit)
}

// Withdrawn returns the wished-for products that are no longer active.
func (db *DB) Withdrawn(ctx context.Context, wishes []shop.Wish) (handles []shop.Handle, err error) {
	if len(wishes) == 0 {
		return nil, nil
	}
	args := make([]any, len(wishes))
	for i, wish := range wishes {
		args[i] = wish.Handle
	}
	places, err := db.places(ctx, "SELECT '', handle FROM products"+db.byPrimary+" WHERE status <> 'active' AND handle IN ("+repeat("?", len(args))+")", args...)
	for _, place := range places {
		handles = append(handles, place.Handle)
	}
	return handles, err
}
