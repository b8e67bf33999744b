package app

import (
	"context"
	"strings"
	"time"

	"doorbuster/internal/auth"
	"doorbuster/internal/commit"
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
	if outside := a.keys.outside; outside != nil && outside.Hash == shop.Digest(hash) {
		return "the key in the configuration"
	}
	if key, _ := a.db.Key(ctx, shop.Digest(hash)); key != nil {
		return "the key " + key.Name
	}
	return "a key"
}

// Journal returns a page of the log of changes, newest first.
func (a *App) Journal(ctx context.Context, after string, limit int) (Page[*shop.Change], error) {
	afterID, err := parseCursor(after)
	if err != nil {
		return Page[*shop.Change]{}, err
	}
	found, err := a.db.Journal(ctx, afterID, limit+1)
	return pageOf(found, limit, func(c *shop.Change) string { return c.ID.String() }), err
}

func (a *App) pruneJournal(ctx context.Context) error {
	return a.db.PruneJournal(ctx, time.Now().Add(-shop.JournalLifetime))
}
