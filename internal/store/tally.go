package store

import (
	"context"

	"doorbuster/internal/shop"
)

var tallies = table[shop.TallyKey, shop.Tally]{
	name:    "tallies",
	columns: "tally, claimed",
	fields:  func(t *shop.Tally) []any { return []any{&t.Key, &t.Count} },
	key:     func(t *shop.Tally) shop.TallyKey { return t.Key },
}

// Counts returns what each of the tallies stands at.
func (db *DB) Counts(ctx context.Context, keys []shop.TallyKey) ([]int64, error) {
	found, err := tallies.getAll(ctx, db, keys)
	counts := make([]int64, len(keys))
	for i, key := range keys {
		if tally := found[key]; tally != nil {
			counts[i] = tally.Count
		}
	}
	return counts, err
}
