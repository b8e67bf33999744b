package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"doorbuster/internal/shop"
)

// ChoicesOf returns the variants of each of the products that exist.
func (db *DB) ChoicesOf(ctx context.Context, handles []shop.Handle) (map[shop.Handle][]shop.Choice, error) {
	found := map[shop.Handle][]shop.Choice{}
	return found, db.readList(ctx, products.selectIn(handles, func(p *shop.Product) { found[p.Handle] = p.Choices }))
}

// longLog is the most movements of a variant that are summed from the first.
const longLog = 1000

// SoldAt returns how many units of each variant counted as sold at a time.
func (db *DB) SoldAt(ctx context.Context, skus []shop.SKU, at time.Time) (map[shop.SKU]int64, error) {
	sum := fmt.Sprintf("COALESCE(SUM(quantity * ((to_place = %d) - (from_place = %[1]d))), 0)", shop.Sold)
	sold := map[shop.SKU]int64{}
	keep := func(rows *sql.Rows) error {
		var sku shop.SKU
		var units int64
		err := rows.Scan(&sku, &units)
		sold[sku] = units
		return err
	}
	var long []shop.SKU
	err := db.readList(ctx, statement{
		head: fmt.Sprintf("SELECT sku FROM variants WHERE movements > %d AND sku IN (", longLog), item: "?", tail: ")", width: 1, args: keyArgs(skus), scan: collect(&long),
	})
	// A long log is read backwards from today's count, as far as the time.
	for _, sku := range long {
		err = cmp.Or(err, db.read(ctx, `SELECT sku, sold - (SELECT `+sum+` FROM movements WHERE sku = ? AND moved_at >= ? AND number >
			(SELECT COALESCE((SELECT number FROM movements WHERE sku = ? AND moved_at < ? ORDER BY number DESC LIMIT 1), 0))) FROM variants WHERE sku = ?`,
			[]any{sku, at.UnixMilli(), sku, at.Add(-clockSlack).UnixMilli(), sku}, keep))
	}
	short := slices.DeleteFunc(slices.Clone(skus), func(sku shop.SKU) bool { _, done := sold[sku]; return done })
	return sold, cmp.Or(err, db.readList(ctx, statement{
		head: fmt.Sprintf("SELECT sku, %s FROM movements WHERE moved_at < %d AND sku IN (", sum, at.UnixMilli()),
		item: "?", tail: ") GROUP BY sku", width: 1, args: keyArgs(short), scan: keep,
	}))
}

// NewestOrder returns the highest id of any order, or zero.
func (db *DB) NewestOrder(ctx context.Context) (id shop.ID, err error) {
	err = db.read(ctx, "SELECT COALESCE(MAX(id), 0) FROM orders", nil, func(rows *sql.Rows) error { return rows.Scan(&id) })
	return id, err
}
