package store

import (
	"database/sql"
	"sync"
	"sync/atomic"
)

// SQLite copies its log to the database in the commit that takes the log past
// wal_autocheckpoint pages, and in a large shop everyone would wait a tenth of
// a second for that. So another connection starts just before, and leaves the
// writer only what was committed meanwhile. Nothing but speed depends on it.
const checkpointAhead = 14336

// A checkpointer copies the log beside the writer.
type checkpointer struct {
	db      *sql.DB
	busy    atomic.Bool
	running sync.WaitGroup
}

// consider starts a checkpoint if one is nearly due. The writer calls it after a commit.
func (c *checkpointer) consider(writer *sqliteSession) {
	var locked, logged, copied int
	err := writer.run(plain("PRAGMA wal_checkpoint(NOOP)").scanning(&locked, &logged, &copied))
	if err != nil || logged-copied < checkpointAhead || c.busy.Swap(true) {
		return
	}
	c.running.Go(func() {
		defer c.busy.Store(false)
		for range 3 { // each pass is shorter, and leaves less
			_, _ = c.db.Exec("PRAGMA wal_checkpoint(PASSIVE)") // the writer's own does what this could not
		}
	})
}

func (c *checkpointer) close() error {
	c.running.Wait()
	return c.db.Close()
}
