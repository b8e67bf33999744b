package store

import (
	"context"
	"time"

	"doorbuster/internal/shop"
)

var answers = table[shop.ID, shop.Answer]{
	name:    "answers",
	columns: "id, replayed, refusal, result",
	fields:  func(a *shop.Answer) []any { return []any{&a.ID, &a.Replayed, asJSON(&a.Refusal), &a.Result} },
	key:     func(a *shop.Answer) shop.ID { return a.ID },
}

// Answer returns the outcome of an asynchronous request, or nil if there is none.
func (db *DB) Answer(ctx context.Context, id shop.ID) (*shop.Answer, error) {
	return answers.get(ctx, db, id, nil)
}

// PruneAnswers deletes the outcomes of the requests made before a time.
func (db *DB) PruneAnswers(ctx context.Context, before time.Time) error {
	return db.pruneMade(ctx, "answers", before)
}
