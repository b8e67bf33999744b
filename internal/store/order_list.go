package store

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"doorbuster/internal/shop"
)

// An OrderFilter selects orders. Its zero value selects all.
type OrderFilter struct {
	Status    shop.Status
	Reference string
	Shopper   shop.ShopperID // who owns them now
}

// Orders returns up to limit orders, newest first, starting after the given id if that is not zero.
// Each query names its index: left to itself, MySQL sorts every order of a status, or reads them all.
func (db *DB) Orders(ctx context.Context, filter OrderFilter, after shop.ID, limit int) ([]*shop.Order, error) {
	after = cmp.Or(after, math.MaxInt64)
	const page = "id < ? ORDER BY id DESC LIMIT ?"
	switch {
	case filter.Reference != "" || filter.Shopper != "":
		return db.labelledOrders(ctx, filter, after, limit)
	case filter.Status == "":
		return orders.find(ctx, db, "WHERE "+page, after, limit)
	case filter.Status == shop.Pending:
		return db.pendingOrders(ctx, after, limit)
	}
	// expires_at is always 0 here, and the index is then in id order.
	return orders.find(ctx, db, db.byIndex("orders_by_status")+" WHERE status = ? AND expires_at = 0 AND "+page, filter.Status, after, limit)
}

// labelledOrders follows the reference, which has the fewer orders, or else the shopper.
func (db *DB) labelledOrders(ctx context.Context, filter OrderFilter, after shop.ID, limit int) (found []*shop.Order, err error) {
	var join, where, id string
	var args []any
	labelled := func(kind, label string) {
		if label != "" {
			// CROSS JOIN makes SQLite read the tables in this order.
			join, id = join+"order_labels AS by_"+kind+" CROSS JOIN ", cmp.Or(id, "by_"+kind+".order_id")
			where, args = where+fmt.Sprintf("by_%s.kind = '%[1]s' AND by_%[1]s.label = ? AND by_%[1]s.order_id = id AND ", kind), append(args, label)
		}
	}
	labelled("reference", filter.Reference)
	labelled("shopper", string(filter.Shopper))
	if filter.Status != "" {
		where, args = where+"status = ? AND ", append(args, filter.Status)
	}
	err = db.read(ctx, "SELECT "+orders.columns+" FROM "+join+"orders"+db.byPrimary+" WHERE "+where+id+" < ? ORDER BY "+id+" DESC LIMIT ?",
		append(args, after, limit), orders.scanner(func(order *shop.Order) { found = append(found, order) }))
	return found, err
}

// pendingOrders has no index in id order. While many orders are pending, the newest fill
// a page. Otherwise it sorts the ids of them all, of which there are no more than units on hold.
func (db *DB) pendingOrders(ctx context.Context, after shop.ID, limit int) ([]*shop.Order, error) {
	among := func(ids string, args ...any) ([]*shop.Order, error) {
		return orders.find(ctx, db, db.byPrimary+" JOIN ("+ids+") AS pending ON id = chosen ORDER BY id DESC", append(args, limit)...)
	}
	found, err := among(`SELECT id AS chosen FROM (SELECT id, status FROM orders WHERE id < ? ORDER BY id DESC LIMIT ?) AS newest
		WHERE status = 'pending' ORDER BY id DESC LIMIT ?`, after, 10*limit)
	if err != nil || len(found) == limit {
		return found, err
	}
	return among("SELECT id AS chosen FROM orders"+db.byIndex("orders_by_status")+" WHERE status = 'pending' AND +id < ? ORDER BY +id DESC LIMIT ?", after)
}
