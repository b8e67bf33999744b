package store

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"doorbuster/internal/shop"
)

var sales = table[shop.ID, shop.Sale]{
	name:    "sales",
	columns: "id, terms, ran_until",
	fields:  func(s *shop.Sale) []any { return []any{&s.ID, asJSON(&s.SaleDraft), millis{&s.RanUntil}} },
	key:     func(s *shop.Sale) shop.ID { return s.ID },
}

// lifeOf is when a sale can have had orders.
func lifeOf(sale *shop.Sale) Period {
	return Period{From: MadeAt(sale.ID), Until: slices.MaxFunc([]time.Time{sale.EndsAt, sale.RanUntil}, time.Time.Compare)}
}

// Sale returns a sale as last committed.
func (db *DB) Sale(ctx context.Context, id shop.ID) (*shop.Sale, error) {
	return sales.get(ctx, db, id, shop.NoSale(id))
}

// Sales returns up to limit sales, newest first, starting after the given id if that is not zero.
func (db *DB) Sales(ctx context.Context, after shop.ID, limit int) ([]*shop.Sale, error) {
	return sales.find(ctx, db, "WHERE id < ? ORDER BY id DESC LIMIT ?", cmp.Or(after, math.MaxInt64), limit)
}
