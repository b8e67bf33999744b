package store

import (
	"cmp"
	"context"
	"math"
	"time"

	"doorbuster/internal/shop"
)

var journal = table[shop.ID, shop.Change]{
	name:    "journal",
	columns: "id, changed_at, who, what",
	fields:  func(c *shop.Change) []any { return []any{&c.ID, millis{&c.At}, &c.Who, &c.What} },
	key:     func(c *shop.Change) shop.ID { return c.ID },
}

// Journal returns up to limit changes, newest first, starting after the given id if that is not zero.
func (db *DB) Journal(ctx context.Context, after shop.ID, limit int) ([]*shop.Change, error) {
	return journal.find(ctx, db, "WHERE id < ? ORDER BY id DESC LIMIT ?", cmp.Or(after, math.MaxInt64), limit)
}

// PruneJournal deletes the changes made before a time.
func (db *DB) PruneJournal(ctx context.Context, before time.Time) error {
	return db.pruneMade(ctx, "journal", before)
}
