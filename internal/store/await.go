package store

import (
	"database/sql"

	"doorbuster/internal/shop"
)

// Await waits for one row, and locks it. Only a Load with skipLocked may
// follow: it waits for nothing, so breaking the lock order cannot deadlock.
func (tx *Tx) Await(row shop.LockedRow) error {
	lock := plain("SELECT 1 FROM "+row.Table+tx.db.byPrimary+" WHERE "+row.Column+" = ?"+tx.db.forUpdate, row.Key)
	lock.scan = func(*sql.Rows) error { return nil }
	return tx.db.fault(tx.session.query([]statement{lock}))
}
