package store

import (
	"context"
	"database/sql"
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
	var skus []shop.SKU
	for _, product := range found {
		for _, choice := range product.Choices {
			skus = append(skus, choice.SKU)
		}
	}
	bySKU, err := variants.getAll(ctx, db, skus)
	return found, bySKU, err
}

// MovementsAfter returns up to limit movements, by SKU and number.
func (db *DB) MovementsAfter(ctx context.Context, period Period, after shop.Movement, limit int) (found []shop.Movement, err error) {
	from, until := period.millis()
	// Two queries, because no one condition makes both databases seek to the place.
	read := func(where string, args ...any) error {
		query := "SELECT sku, number, moved_at, quantity, from_place, to_place, order_id FROM movements WHERE " +
			where + " AND moved_at >= ? AND moved_at < ? ORDER BY sku, number LIMIT ?"
		return db.read(ctx, query, append(args, from, until, limit-len(found)), func(rows *sql.Rows) error {
			var m shop.Movement
			err := rows.Scan(&m.SKU, &m.Number, millis{&m.At}, &m.Quantity, &m.From, &m.To, &m.Order)
			found = append(found, m)
			return err
		})
	}
	if err = read("sku = ? AND number > ?", after.SKU, after.Number); err == nil && len(found) < limit {
		err = read("sku > ?", after.SKU)
	}
	return found, err
}
