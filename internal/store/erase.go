package store

import (
	"context"
	"database/sql"
	"slices"

	"doorbuster/internal/shop"
)

// These are for rare requests about one person. They read whole tables, without
// locks, so that they depend on no index being complete.

// OrdersOfPerson returns the orders that were placed with an address, or that belong to any of some shoppers.
func (db *DB) OrdersOfPerson(ctx context.Context, login shop.Login, owners []shop.ShopperID) ([]*shop.Order, error) {
	var ids []shop.ID
	err := db.read(ctx, "SELECT id, email FROM orders WHERE email <> '' AND ? <> ''", []any{login}, func(rows *sql.Rows) error {
		var id shop.ID
		var email string
		err := rows.Scan(&id, &email)
		if shop.LoginOf(email) == login {
			ids = append(ids, id)
		}
		return err
	})
	for _, owner := range owners {
		if err == nil {
			err = db.read(ctx, "SELECT order_id FROM order_labels WHERE kind = 'shopper' AND label = ?", []any{owner}, collect(&ids))
		}
	}
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	byID, err := orders.getAll(ctx, db, ids)
	found := make([]*shop.Order, len(ids))
	for i, id := range ids {
		found[i] = byID[id]
	}
	return found, err
}

// Shopper returns a shopper's row, or nil.
func (db *DB) Shopper(ctx context.Context, id shop.ShopperID) (*shop.Shopper, error) {
	return shoppers.get(ctx, db, id, nil)
}

// Unlabel stops orders from being found by anything but their reference.
func (db *DB) Unlabel(ctx context.Context, ids []shop.ID) error {
	var deletes []statement
	err := db.readList(ctx, statement{
		head: "SELECT kind, label, order_id FROM order_labels WHERE kind <> 'reference' AND order_id IN (", item: "?", tail: ")", width: 1, args: keyArgs(ids),
		scan: func(rows *sql.Rows) error {
			var kind, label string
			var id int64
			err := rows.Scan(&kind, &label, &id)
			deletes = append(deletes, plain("DELETE FROM order_labels WHERE kind = ? AND label = ? AND order_id = ?", kind, label, id))
			return err
		},
	})
	if err != nil {
		return err
	}
	return db.write(deletes...)
}

// DeleteSessions ends every token of a shopper.
func (db *DB) DeleteSessions(ctx context.Context, shopper shop.ShopperID) error {
	var ids []int64
	if err := db.read(ctx, "SELECT id FROM sessions WHERE shopper = ?", []any{shopper}, collect(&ids)); err != nil {
		return err
	}
	return db.write(statement{head: "DELETE FROM sessions WHERE id IN (", item: "?", tail: ")", width: 1, args: keyArgs(ids)})
}
