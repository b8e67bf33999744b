package store

import (
	"context"
	"math"
	"time"

	"doorbuster/internal/shop"
)

// An export reads a page at a time, in the order of the primary key. No
// transaction stays open meanwhile, so a slow reader holds nothing up.

// A Period is from one time up to another. A zero time is no bound.
type Period struct{ From, Until time.Time }

func (p Period) millis() (from, until int64) {
	if p.Until.IsZero() {
		return p.From.UnixMilli(), math.MaxInt64
	}
	return p.From.UnixMilli(), p.Until.UnixMilli()
}

// An OrderSelection says which orders to export. Its zero value selects all.
type OrderSelection struct {
	Period
	Status shop.Status
	Sale   shop.ID // it may also let through orders that merely mention this id
}

// OrdersAfter returns up to limit orders, oldest first.
func (db *DB) OrdersAfter(ctx context.Context, which OrderSelection, after shop.ID, limit int) ([]*shop.Order, error) {
	from, until := which.millis()
	where, args := " WHERE id > ? AND created_at >= ? AND created_at < ?", []any{after, from, until}
	if which.Status != "" {
		// The plus keeps SQLite off the index by status, which would have every page sort all the rest.
		where, args = where+" AND +status = ?", append(args, which.Status)
	}
	if which.Sale != 0 {
		where, args = where+" AND INSTR(terms, ?) > 0", append(args, which.Sale.String())
	}
	return orders.find(ctx, db, db.byPrimary+where+" ORDER BY id LIMIT ?", append(args, limit)...)
}

// ProductsAfter returns up to limit products of any status, by handle, and their variants.
func (db *DB) ProductsAfter(ctx context.Context, after shop.Handle, limit int) ([]*shop.Product, map[shop.SKU]*shop.Variant, error) {
	found, err := products.find(ctx, db, "WHERE handle > ? ORDER BY handle LIMIT ?", after, limit)
	if err != nil {
		return nil, nil, err
	}
	bySKU, err := db.variantsOf(ctx, found)
	return found, bySKU, err
}
