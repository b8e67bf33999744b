package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"doorbuster/internal/shop"
)

// pruneStep is how many rows one transaction deletes, so that orders wait for
// no more than that.
const pruneStep = 1000

// PruneReceipts deletes the receipts made before a time.
func (db *DB) PruneReceipts(ctx context.Context, before time.Time) error {
	return db.pruneMade(ctx, "receipts", before)
}

// PruneBatches deletes the records of commits attempted before a time.
func (db *DB) PruneBatches(ctx context.Context, before time.Time) error {
	return db.prune(ctx, "batches", "started_at", before.UnixMilli())
}

// pruneMade deletes the rows whose id was made before a time.
func (db *DB) pruneMade(ctx context.Context, table string, before time.Time) error {
	return db.prune(ctx, table, "id", int64(firstID(before)))
}

// prune deletes the rows whose primary key starts with a value below limit.
func (db *DB) prune(ctx context.Context, table, column string, limit int64) error {
	oldest := fmt.Sprintf("SELECT %s FROM %s WHERE %[1]s < ? ORDER BY %[1]s LIMIT %[3]d", column, table, pruneStep)
	remove := statement{head: fmt.Sprintf(db.deleteFrom, table) + " WHERE " + column + " IN (", item: "?", tail: ")", width: 1}
	for {
		remove.args = nil
		err := db.read(ctx, oldest, []any{limit}, func(rows *sql.Rows) error {
			var key int64
			err := rows.Scan(&key)
			remove.args = append(remove.args, key)
			return err
		})
		if err != nil || len(remove.args) == 0 {
			return err
		}
		if err := db.write(remove); err != nil {
			return err
		}
	}
}

// deleteWhere finds rows without a lock, and deletes them by id in steps.
func (db *DB) deleteWhere(ctx context.Context, name, where string, args ...any) error {
	for {
		ids, err := db.ids(ctx, fmt.Sprintf("SELECT id FROM %s WHERE %s LIMIT %d", name, where, pruneStep), args...)
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := db.write(table[shop.ID, struct{}]{name: name, columns: "id"}.delete(&db.dialect, ids...)); err != nil {
			return err
		}
	}
}
