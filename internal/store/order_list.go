package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"doorbuster/internal/shop"
)

// An OrderFilter selects orders. Its zero value selects all.
type OrderFilter struct {
	Status    shop.Status
	Reference string
	Shopper   shop.ShopperID // who owns them now

	Search       string // as shop.ParseOrderQuery reads it
	Email        shop.Login
	Sale         *shop.Sale
	UpdatedSince time.Time

	WithRefund bool // of any part
	Unrefunded bool // leaves out those that were refunded in full
}

// Orders returns up to limit orders, newest first, starting after the given id if that is not zero.
func (db *DB) Orders(ctx context.Context, filter OrderFilter, after shop.ID, limit int) (found []*shop.Order, err error) {
	for after = cmp.Or(after, math.MaxInt64); len(found) < limit; {
		page, err := db.candidates(ctx, filter, after, limit)
		if err != nil || len(page) == 0 {
			return found, err
		}
		last := len(page) < limit
		after = page[len(page)-1].ID
		if page, err = db.filtered(ctx, filter, page); err != nil {
			return nil, err
		}
		if found = append(found, page...); last {
			break
		}
	}
	return found[:min(len(found), limit)], nil
}

// filtered drops the orders that a filter does not select. Their shopper and reference are always how they were found.
func (db *DB) filtered(ctx context.Context, filter OrderFilter, page []*shop.Order) (_ []*shop.Order, err error) {
	var changes map[shop.ID]*orderChange
	if !filter.UpdatedSince.IsZero() {
		ids := make([]shop.ID, len(page))
		for i, order := range page {
			ids[i] = order.ID
		}
		changes, err = orderChanges.getAll(ctx, db, ids)
	}
	query := shop.ParseOrderQuery(filter.Search)
	return slices.DeleteFunc(page, func(o *shop.Order) bool {
		updated := cmp.Or(changes[o.ID], &orderChange{at: MadeAt(o.ID)}).at
		return filter.Status != "" && o.Status != filter.Status || filter.Search != "" && !query.Matches(o) ||
			filter.Email != "" && shop.LoginOf(o.Email) != filter.Email || filter.Sale != nil && !o.InSale(filter.Sale.ID) ||
			filter.Unrefunded && o.Stage() == shop.StageRefunded || filter.WithRefund && o.Refunded == 0 && !o.RefundedInFull() ||
			updated.Before(filter.UpdatedSince.Truncate(time.Millisecond))
	}), err
}

// candidates returns the next orders by the one part of a filter that is likely to have the fewest.
// Each query names its index: left to itself, MySQL sorts every order of a status, or reads them all.
func (db *DB) candidates(ctx context.Context, filter OrderFilter, after shop.ID, limit int) ([]*shop.Order, error) {
	const page = "id < ? ORDER BY id DESC LIMIT ?"
	among := func(ids []shop.ID, err error) ([]*shop.Order, error) {
		if err != nil {
			return nil, err
		}
		return db.newestOf(ctx, ids, after, limit)
	}
	switch {
	case filter.Reference != "" || filter.Shopper != "":
		return db.labelledOrders(ctx, filter, after, limit)
	case filter.Email != "":
		return among(db.everyOrderOf(ctx, filter.Email))
	case filter.Search != "":
		return among(db.searchOrders(ctx, shop.ParseOrderQuery(filter.Search), after, limit))
	case !filter.UpdatedSince.IsZero():
		return among(db.updatedOrders(ctx, filter.UpdatedSince, after, limit))
	case filter.WithRefund:
		return among(db.ids(ctx, "SELECT DISTINCT order_id FROM refunds WHERE order_id < ? ORDER BY order_id DESC LIMIT ?", after, limit))
	case filter.Sale != nil:
		opened, closed := lifeOf(filter.Sale).ids()
		return orders.find(ctx, db, db.byPrimary+" WHERE INSTR(terms, ?) > 0 AND id > ? AND "+page, filter.Sale.ID.String(), opened, min(after, closed), limit)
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
	if err != nil || !filter.Shopper.IsGuest() || filter.Reference != "" {
		return found, err
	}
	first, err := db.firstOrder(ctx, filter.Shopper)
	if first != nil && first.ID < after && cmp.Or(filter.Status, first.Status) == first.Status {
		found = append(found, first)
		slices.SortFunc(found, func(a, b *shop.Order) int { return cmp.Compare(b.ID, a.ID) }) // nodes' clocks can differ
	}
	return found[:min(len(found), limit)], err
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
