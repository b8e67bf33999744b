package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"time"

	"doorbuster/internal/shop"
)

var orders = table[shop.ID, shop.Order]{
	name:    "orders",
	columns: "id, status, expires_at, created_at, total, refunded, email, terms, claims",
	fields: func(o *shop.Order) []any {
		return []any{orderID{o}, &o.Status, millis{&o.ExpiresAt}, millis{&o.CreatedAt}, &o.Total, &o.Refunded, &o.Email, asJSON(&storedTerms{&o.Terms, &o.Private}), asList(&o.Claims)}
	},
	key: func(o *shop.Order) shop.ID { return o.ID },
}

// orderID gives an order its number along with its id.
type orderID struct{ order *shop.Order }

func (o orderID) Value() (driver.Value, error) { return int64(o.order.ID), nil }

func (o orderID) Scan(value any) error {
	id, ok := value.(int64)
	if !ok {
		return fmt.Errorf("an id is stored as %T", value)
	}
	o.order.ID, o.order.Number = shop.ID(id), shop.NumberOf(shop.ID(id))
	return nil
}

// storedTerms is the column terms.
type storedTerms struct {
	*shop.Terms
	*shop.OrderPrivate
}

// saveLabels indexes new orders by what they can be looked up by.
func saveLabels(_ *dialect, book *shop.Book) []statement {
	s := insertInto("order_labels", "kind, label, order_id", 0)
	added, _, _ := book.Orders.Dirty()
	for _, order := range added {
		if order.Reference != "" {
			s.args = append(s.args, "reference", order.Reference, order.ID)
		}
		if order.Shopper != "" && !book.IsFirstOrder(order) {
			s.args = append(s.args, "shopper", string(order.Shopper), order.ID)
		}
	}
	return []statement{s}
}

// saveHandovers gives guests' orders to the shoppers that they became.
func saveHandovers(d *dialect, book *shop.Book) (script []statement) {
	firsts := insertInto("order_labels", "kind, label, order_id", 0)
	firsts.tail = " " + d.OrKeep("kind")
	for _, h := range book.Handovers {
		if h.To != h.From {
			script = append(script, plain("UPDATE order_labels SET label = ? WHERE kind = 'shopper' AND label = ?", h.To, h.From))
		}
		if h.First != 0 {
			firsts.args = append(firsts.args, "shopper", string(h.To), h.First)
		}
	}
	return append(script, firsts)
}

// Order returns an order as last committed.
func (db *DB) Order(ctx context.Context, id shop.ID) (*shop.Order, error) {
	return orders.get(ctx, db, id, shop.NoOrder(id))
}

// OrderOf returns an order if it is the shopper's.
func (db *DB) OrderOf(ctx context.Context, shopper shop.ShopperID, id shop.ID) (*shop.Order, error) {
	order, err := db.Order(ctx, id)
	if err != nil || order.Shopper == shopper {
		return order, err
	}
	// It may have passed to them from a guest.
	if labelled, err := db.ids(ctx, "SELECT order_id FROM order_labels WHERE kind = 'shopper' AND label = ? AND order_id = ?", shopper, id); len(labelled) == 0 {
		return nil, cmp.Or(err, shop.NoOrder(id))
	}
	return order, nil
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
