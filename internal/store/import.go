package store

import (
	"context"

	"doorbuster/internal/shop"
)

// ProductsByHandle returns those of the products that exist, as last committed.
func (db *DB) ProductsByHandle(ctx context.Context, handles []shop.Handle) (map[shop.Handle]*shop.Product, error) {
	return products.getAll(ctx, db, handles)
}

// HasOneWriter reports whether a write shuts out those of all other processes, whatever their rows.
func (db *DB) HasOneWriter() bool {
	_, isSQLite := db.engine.(*sqliteEngine)
	return isSQLite
}
