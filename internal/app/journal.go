package app

import (
	"context"
	"strings"
	"time"

	"doorbuster/internal/auth"
	"doorbuster/internal/commit"
	"doorbuster/internal/paging"
	"doorbuster/internal/shop"
)

const noteTimeout = 5 * time.Second

// Note logs a change that a caller has made. The change stands whatever becomes
// of its line, so a failure goes to the node's own log instead of to the caller.
func (a *App) Note(ctx context.Context, caller auth.Caller, what string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), noteTimeout)
	defer cancel()
	note := shop.NoteChange{Who: a.nameOf(ctx, caller), What: what}
	if _, err := commit.Run(ctx, a.tasks, note); err != nil {
		a.log.Warn("a change was made but is missing from the log", "who", note.Who, "what", what, "error", err)
	}
}

func (a *App) nameOf(ctx context.Context, caller auth.Caller) string {
	hash, isKey := strings.CutPrefix(caller.Name, "key ")
	if !isKey {
		return strings.TrimPrefix(caller.Name, operatorPrefix)
	}
	if a.keys.IsOutside(shop.Digest(hash)) {
		return "the key in the configuration"
	}
	if key, _ := a.db.Key(ctx, shop.Digest(hash)); key != nil {
		return "the key " + key.Name
	}
	return "a key"
}

// Journal returns a page of the log of changes, newest first.
func (a *App) Journal(ctx context.Context, after string, limit int) (Page[*shop.Change], error) {
	return paging.ByID(after, limit, func(c *shop.Change) shop.ID { return c.ID }, func(after shop.ID, limit int) ([]*shop.Change, error) {
		return a.db.Journal(ctx, after, limit)
	})
}
