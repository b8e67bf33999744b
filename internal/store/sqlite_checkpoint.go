package store

import (
	"database/sql"
	"sync"
	"sync/atomic"
)

const (
	// A long log lets a page that many batches touched be copied to the database once.
	logPages = 14336
	// The writer copies a rest this small itself. The log starts again only once all of it is copied.
	restPages = 1024
)

// A checkpointer copies SQLite's log to the database. SQLite's own way is to do
// that in a commit, which holds up a large shop for a tenth of a second, and to
// sort the whole log again at every commit while a long read prevents it.
type checkpointer struct {
	db      *sql.DB
	busy    atomic.Bool
	running sync.WaitGroup

	// Of the last attempt at this log. The writer's turn guards them.
	left    int // pages that were still to be copied
	retryAt int // the length of the log at which to try again
}

// consider copies the log if it is long, beside the writer for as long as that gains on it.
// The writer calls it after a commit. An attempt that fails is followed by another.
func (c *checkpointer) consider(writer *sqliteSession) {
	var locked, logged, copied int
	if err := writer.run(plain("PRAGMA wal_checkpoint(NOOP)").scanning(&locked, &logged, &copied)); err != nil || logged < logPages {
		c.left, c.retryAt = 0, 0
		return
	}
	if logged < c.retryAt || c.busy.Load() {
		return
	}
	left := logged - copied
	gaining := c.left == 0 || left < c.left*3/4
	c.left, c.retryAt = left, logged+left/16

	const checkpoint = "PRAGMA wal_checkpoint(PASSIVE)"
	if left <= restPages || !gaining {
		_ = writer.run(plain(checkpoint))
		return
	}
	c.busy.Store(true)
	c.running.Go(func() {
		defer c.busy.Store(false)
		_, _ = c.db.Exec(checkpoint)
	})
}

func (c *checkpointer) close() error {
	c.running.Wait()
	return c.db.Close()
}
