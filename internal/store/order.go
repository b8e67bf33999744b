package store

import (
	"context"
	"database/sql"
	"math"
	"time"

	"doorbuster/internal/shop"
)

var orders = table[shop.ID, shop.Order]{
	name:    "orders",
	columns: "id, status, expires_at, created_at, total, refunded, email, terms",
	fields: func(o *shop.Order) []any {
		return []any{&o.ID, &o.Status, millis{&o.ExpiresAt}, millis{&o.CreatedAt}, &o.Total, &o.Refunded, &o.Email, asJSON(&o.Terms)}
	},
	key: func(o *shop.Order) shop.ID { return o.ID },
}

// saveLabels indexes new orders by what they can be looked up by.
func saveLabels(book *shop.Book) []statement {
	s := insertInto("order_labels", "kind, label, order_id", 0)
	added, _, _ := book.Orders.Dirty()
	for _, order := range added {
		if order.Reference != "" {
			s.args = append(s.args, "reference", order.Reference, order.ID)
		}
	}
	return []statement{s}
}

// Order returns an order as last committed.
func (db *DB) Order(ctx context.Context, id shop.ID) (*shop.Order, error) {
	return orders.get(ctx, db, id, shop.NoOrder(id))
}

// An OrderFilter selects orders. Its zero value selects all.
type OrderFilter struct {
	Status    shop.Status
	Reference string
}

// Orders returns up to limit orders, newest first, starting after the given id if that is not zero.
func (db *DB) Orders(ctx context.Context, filter OrderFilter, after shop.ID, limit int) ([]*shop.Order, error) {
	if after == 0 {
		after = math.MaxInt64
	}
	join, where, id, args := "", "", "id", []any{}
	if filter.Reference != "" {
		join, id = "JOIN order_labels ON order_id = id ", "order_id"
		where, args = "kind = 'reference' AND label = ? AND ", append(args, filter.Reference)
	}
	if filter.Status != "" {
		where, args = where+"status = ? AND ", append(args, filter.Status)
		if filter.Status != shop.Pending {
			where += "expires_at = 0 AND " // always so, and the index is then in id order
		}
	}
	return orders.find(ctx, db, join+"WHERE "+where+id+" < ? ORDER BY "+id+" DESC LIMIT ?", append(args, after, limit)...)
}

// A Hold is a pending order's id and the end of its hold.
type Hold struct {
	Order     shop.ID
	ExpiresAt int64
}

// DueHolds returns up to limit holds that had ended by now, longest overdue
// first, starting after the given one. It takes no lock.
func (db *DB) DueHolds(ctx context.Context, now time.Time, after Hold, limit int) (due []Hold, err error) {
	const query = `SELECT id, expires_at FROM orders
		WHERE status = 'pending' AND expires_at BETWEEN ? AND ? AND (expires_at > ? OR id > ?) ORDER BY expires_at, id LIMIT ?`
	err = db.read(ctx, query, []any{after.ExpiresAt, now.UnixMilli(), after.ExpiresAt, after.Order, limit}, func(rows *sql.Rows) error {
		var hold Hold
		err := rows.Scan(&hold.Order, &hold.ExpiresAt)
		due = append(due, hold)
		return err
	})
	return due, err
}
