package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"doorbuster/internal/shop"
)

// ChoicesOf returns the variants of each of the products that exist.
func (db *DB) ChoicesOf(ctx context.Context, handles []shop.Handle) (map[shop.Handle][]shop.Choice, error) {
	found := map[shop.Handle][]shop.Choice{}
	return found, db.readList(ctx, products.selectIn(handles, func(p *shop.Product) { found[p.Handle] = p.Choices }))
}

// SoldAt returns how many units of each variant counted as sold at a time.
func (db *DB) SoldAt(ctx context.Context, skus []shop.SKU, at time.Time) (map[shop.SKU]int64, error) {
	sold := map[shop.SKU]int64{}
	return sold, db.readList(ctx, statement{
		head: fmt.Sprintf(`SELECT sku, SUM(quantity * ((to_place = %d) - (from_place = %[1]d))) FROM movements WHERE moved_at < %d AND sku IN (`, shop.Sold, at.UnixMilli()),
		item: "?", tail: ") GROUP BY sku", width: 1, args: keyArgs(skus),
		scan: func(rows *sql.Rows) error {
			var sku shop.SKU
			var units int64
			err := rows.Scan(&sku, &units)
			sold[sku] = units
			return err
		},
	})
}

// NewestOrder returns the highest id of any order, or zero.
func (db *DB) NewestOrder(ctx context.Context) (id shop.ID, err error) {
	err = db.read(ctx, "SELECT COALESCE(MAX(id), 0) FROM orders", nil, func(rows *sql.Rows) error { return rows.Scan(&id) })
	return id, err
}
