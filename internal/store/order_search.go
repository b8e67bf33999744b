package store

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"time"

	"doorbuster/internal/shop"
)

// Orders are indexed by email after the fact, so that placing one pays nothing
// for it. A search reads the newest itself, since the index may not have them yet.
const newestOrders = 1000

// emailIndex is how far the index has got.
const emailIndex singleton[struct{ Through shop.ID }] = 3

// eachEmail reads the ids and addresses of the orders that the rest of a query selects.
func (db *DB) eachEmail(ctx context.Context, rest string, args []any, found func(shop.ID, shop.Login)) error {
	return db.read(ctx, "SELECT id, email FROM orders "+rest, args, func(rows *sql.Rows) error {
		var id shop.ID
		var email string
		err := rows.Scan(&id, &email)
		found(id, shop.LoginOf(email))
		return err
	})
}

// IndexEmails indexes up to limit more orders of those made before a time, and says how many there were.
func (db *DB) IndexEmails(ctx context.Context, before time.Time, limit int) (indexed int, err error) {
	index, err := emailIndex.get(ctx, db)
	if err != nil {
		return 0, err
	}
	labels := insertInto("order_labels", "kind, label, order_id", limit)
	labels.tail = " " + db.OrKeep("kind")
	var last shop.ID
	err = db.eachEmail(ctx, "WHERE id > ? AND id < ? ORDER BY id LIMIT ?", []any{index.Through, firstID(before), limit}, func(id shop.ID, email shop.Login) {
		labels.args, last, indexed = append(labels.args, "email", shop.Excerpt(string(email), shop.MaxKeyBytes), id), id, indexed+1
	})
	if err != nil || indexed == 0 {
		return 0, err
	}
	return indexed, emailIndex.edit(db, func(index *struct{ Through shop.ID }) error {
		index.Through = max(index.Through, last)
		return nil
	}, labels)
}

// OrdersSince counts the orders made since a time, up to limit.
func (db *DB) OrdersSince(ctx context.Context, since time.Time, limit int) (int, error) {
	ids, err := db.ids(ctx, "SELECT id FROM orders WHERE id >= ? LIMIT ?", firstID(since), limit)
	return len(ids), err
}

// SearchOrders returns up to limit orders that have some text as their id,
// reference or email, newest first, starting after the given id if that is not zero.
// partial says that some orders could not be searched by email yet.
func (db *DB) SearchOrders(ctx context.Context, text string, after shop.ID, limit int) (found []*shop.Order, partial bool, err error) {
	after = cmp.Or(after, math.MaxInt64)
	email := shop.LoginOf(text)
	index, err := emailIndex.get(ctx, db)
	if err != nil {
		return nil, false, err
	}
	const labelled = "SELECT order_id FROM order_labels WHERE kind = ? AND label = ? AND order_id < ? ORDER BY order_id DESC LIMIT ?"
	ids, err := db.ids(ctx, labelled, "reference", text, after, limit)
	if id, notID := shop.ParseID(text); notID == nil {
		ids = append(ids, id)
	}
	if err == nil && email.Validate() == nil {
		read := 0
		err = cmp.Or(
			db.read(ctx, labelled, []any{"email", string(email), after, limit}, collect(&ids)),
			db.eachEmail(ctx, "ORDER BY id DESC LIMIT ?", []any{newestOrders}, func(id shop.ID, other shop.Login) {
				if other == email {
					ids = append(ids, id)
				}
				read++
				partial = read == newestOrders && id > index.Through
			}),
		)
	}
	if err != nil {
		return nil, false, err
	}
	ids = slices.DeleteFunc(ids, func(id shop.ID) bool { return id >= after })
	slices.SortFunc(ids, func(a, b shop.ID) int { return cmp.Compare(b, a) })
	found, err = db.OrdersByID(ctx, slices.Compact(ids))
	return found[:min(len(found), limit)], partial, err
}

// OrdersByID returns those of some orders that exist, in the order asked for.
func (db *DB) OrdersByID(ctx context.Context, ids []shop.ID) (found []*shop.Order, err error) {
	byID, err := orders.getAll(ctx, db, ids)
	for _, id := range ids {
		if order := byID[id]; order != nil {
			found = append(found, order)
		}
	}
	return found, err
}
