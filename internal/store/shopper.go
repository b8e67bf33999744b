package store

import (
	"context"
	"time"

	"doorbuster/internal/shop"
)

var shoppers = table[shop.ShopperID, shop.Shopper]{
	name:    "shoppers",
	columns: "id, keep_until, cart, unpaid, last_checkout, add_mark, added_at, person, first_order, receipt_key, receipt_request, receipt_result",
	fields: func(s *shop.Shopper) []any {
		receipt := &s.First.Receipt
		return []any{
			&s.ID, millis{&s.KeepUntil}, asList(&s.Cart), asList(&s.Unpaid), &s.LastCheckout, &s.LastAdd.Mark, millis{&s.LastAdd.At}, &s.Person,
			&s.First.ID, binary{&receipt.Key}, binary{&receipt.Request}, &receipt.Result,
		}
	},
	key: func(s *shop.Shopper) shop.ShopperID { return s.ID },
}

// Shopper returns a shopper's row, or nil.
func (db *DB) Shopper(ctx context.Context, id shop.ShopperID) (*shop.Shopper, error) {
	return shoppers.get(ctx, db, id, nil)
}

// firstOrder returns the order of a guest's that has no label, or nil.
func (db *DB) firstOrder(ctx context.Context, guest shop.ShopperID) (*shop.Order, error) {
	row, err := db.Shopper(ctx, guest)
	if row == nil || row.First.ID == 0 {
		return nil, err
	}
	order, err := db.Order(ctx, row.First.ID)
	if err != nil || order.Erased() {
		return nil, err
	}
	return order, nil
}

// IdleGuests returns up to limit guests whose time was up by now. It takes no lock.
func (db *DB) IdleGuests(ctx context.Context, now time.Time, limit int) ([]*shop.Shopper, error) {
	return shoppers.find(ctx, db, "WHERE keep_until BETWEEN 1 AND ? ORDER BY keep_until LIMIT ?", now.UnixMilli(), limit)
}
