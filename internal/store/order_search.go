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
const emailIndex singleton[indexProgress] = 3

type indexProgress struct{ Through shop.ID }

func emailLabel(email shop.Login) string { return shop.Excerpt(string(email), shop.MaxKeyBytes) }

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
		labels.args, last, indexed = append(labels.args, "email", emailLabel(email), id), id, indexed+1
	})
	if err != nil || indexed == 0 {
		return 0, err
	}
	return indexed, emailIndex.edit(db, func(now *indexProgress) error {
		if *now == *index { // else another node has moved it, perhaps back
			now.Through = last
		}
		return nil
	}, labels)
}

// beforeBundle is below the id of every order that was placed in a bundle's batch.
func beforeBundle(bundle shop.ID) shop.ID {
	return max(0, firstID(MadeAt(bundle).Add(-time.Minute)))
}

// ReindexFrom takes the index back to a waiting bundle's orders, if it is past them, as it is after a
// clock has been wrong. Every order has a bundle, and those are found by state, so the index misses none.
func (db *DB) ReindexFrom(ctx context.Context, bundle shop.ID) error {
	index, err := emailIndex.get(ctx, db)
	if err != nil || index.Through <= beforeBundle(bundle) {
		return err
	}
	return emailIndex.edit(db, func(now *indexProgress) error {
		now.Through = min(now.Through, beforeBundle(bundle))
		return nil
	})
}

// everyOrderOf finds the orders that were placed with an address: in the index, and among all that it may lack.
func (db *DB) everyOrderOf(ctx context.Context, email shop.Login) (ids []shop.ID, err error) {
	if email == "" {
		return nil, nil
	}
	waiting, err := db.WaitingBundles(ctx, 1)
	if err != nil {
		return nil, err
	}
	index, err := emailIndex.get(ctx, db)
	if len(waiting) > 0 {
		index.Through = min(index.Through, beforeBundle(waiting[0]))
	}
	err = cmp.Or(err,
		db.read(ctx, "SELECT order_id FROM order_labels WHERE kind = 'email' AND label = ?", []any{emailLabel(email)}, collect(&ids)),
		db.eachEmail(ctx, "WHERE id > ?", []any{index.Through}, func(id shop.ID, other shop.Login) {
			if other == email {
				ids = append(ids, id)
			}
		}),
	)
	return ids, err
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
