package store

import (
	"context"
	"database/sql"
	"slices"

	"doorbuster/internal/shop"
)

// OrdersOfPerson returns the orders that were placed with an address, or that belong to any of some shoppers.
func (db *DB) OrdersOfPerson(ctx context.Context, login shop.Login, owners []shop.ShopperID) ([]*shop.Order, error) {
	ids, err := db.everyOrderOf(ctx, login)
	for _, owner := range owners {
		if err == nil {
			err = db.read(ctx, "SELECT order_id FROM order_labels WHERE kind = 'shopper' AND label = ?", []any{owner}, collect(&ids))
		}
	}
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	return db.OrdersByID(ctx, slices.Compact(ids))
}

// Unlabel stops a person's orders, as OrdersOfPerson gave them, from being found by who they are.
func (db *DB) Unlabel(ctx context.Context, found []*shop.Order, owners []shop.ShopperID) error {
	const selectLabels = "SELECT kind, label, order_id FROM order_labels WHERE "
	var deletes []statement
	remove := func(kind, text string, id shop.ID) {
		deletes = append(deletes, label{kind, text, id}.delete())
	}
	removeRow := func(rows *sql.Rows) error {
		var kind, label string
		var id shop.ID
		err := rows.Scan(&kind, &label, &id)
		remove(kind, label, id)
		return err
	}
	var astray []shop.ID
	for _, order := range found {
		before, likely := len(deletes), append(keyArgs(owners), order.Shopper)
		if err := db.read(ctx, selectLabels+"kind = 'shopper' AND label IN ("+repeat("?", len(likely))+") AND order_id = ?", append(likely, order.ID), removeRow); err != nil {
			return err
		}
		owner, err := db.Shopper(ctx, order.Shopper)
		if err != nil {
			return err
		}
		located := len(deletes) > before || owner != nil && owner.First.ID == order.ID
		// A guest's order may have passed to another person's account, and one that is half erased no longer says what its labels are.
		if order.Shopper != "" && !located || order.Erased() {
			astray = append(astray, order.ID)
		}
		remove("email", emailLabel(shop.LoginOf(order.Email)), order.ID)
	}
	// Only for those is every label read.
	err := db.readList(ctx, statement{head: selectLabels + "kind IN ('shopper', 'email') AND order_id IN (", item: "?", tail: ")", width: 1, args: keyArgs(astray), scan: removeRow})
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
