package store

import (
	"context"
	"fmt"
	"time"
)

const (
	// pruneStep is how many rows one transaction deletes, so that orders wait for no more than that.
	pruneStep = 1000
	// pruneRest is how many times as long as a step took the next one waits: a sale may be going on.
	pruneRest = 2
)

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
	return db.deleteWhere(ctx, table, column, column+" < ? ORDER BY "+column, limit)
}

// deleteWhere finds rows without a lock, and deletes them in steps, by the column that starts their primary key.
func (db *DB) deleteWhere(ctx context.Context, name, column, where string, args ...any) error {
	find := fmt.Sprintf("SELECT %s FROM %s WHERE %s LIMIT %d", column, name, where, pruneStep)
	for {
		var keys []int64
		if err := db.read(ctx, find, args, collect(&keys)); err != nil || len(keys) == 0 {
			return err
		}
		began := time.Now()
		if err := db.write(table[int64, struct{}]{name: name, columns: column}.delete(&db.dialect, keys...)); err != nil || len(keys) < pruneStep {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pruneRest * time.Since(began)):
		}
	}
}
