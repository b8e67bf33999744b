package store

import (
	"context"
	"database/sql"
	"time"

	"doorbuster/internal/shop"
)

// Pools returns the state of each pool of connections. SQLite's one writer is no pool.
func (db *DB) Pools() map[string]sql.DBStats {
	pools := map[string]sql.DBStats{"reads": db.readers.Stats()}
	if e, ok := db.engine.(*mysqlEngine); ok {
		pools["writes"] = e.writers.Stats()
	}
	for _, r := range db.replicas() {
		pools["replica "+r.host] = r.db.readers.Stats()
	}
	return pools
}

// A ReplicaState is how one replica is doing.
type ReplicaState struct {
	Serving bool
	Lag     time.Duration // since it last had every commit of the primary
}

// ReplicaStates returns each replica's state, by its host.
func (db *DB) ReplicaStates() map[string]ReplicaState {
	states := map[string]ReplicaState{}
	for _, r := range db.replicas() {
		state := ReplicaState{Serving: r.breaker.Closed()}
		if !state.Serving {
			state.Lag = time.Since(time.Unix(0, r.caughtUp.Load()))
		}
		states[r.host] = state
	}
	return states
}

func (db *DB) replicas() []*replica {
	if db.rotation == nil {
		return nil
	}
	return db.rotation.replicas
}

// A Backlog is the oldest of each kind of work that waits. A zero time means none.
type Backlog struct {
	Event     time.Time // when it happened
	Hold      time.Time // when it ended
	Tasks     map[shop.TaskKind]time.Time
	Attention int
}

// Backlog reads one index entry for each kind of work, however much waits.
func (db *DB) Backlog(ctx context.Context) (b Backlog, err error) {
	bundles, err := db.WaitingBundles(ctx, 1)
	if err != nil {
		return b, err
	}
	if len(bundles) > 0 {
		b.Event = MadeAt(bundles[0])
	}
	holds, err := db.DueHolds(ctx, time.Now(), Hold{}, 1)
	if err != nil {
		return b, err
	}
	if len(holds) > 0 {
		b.Hold = time.UnixMilli(holds[0].ExpiresAt)
	}
	if b.Tasks, err = db.firstDue(ctx); err != nil {
		return b, err
	}
	const count = "SELECT COUNT(*) FROM (SELECT id FROM attention LIMIT 1000) AS counted"
	err = db.read(ctx, count, nil, func(rows *sql.Rows) error { return rows.Scan(&b.Attention) })
	return b, err
}

func (db *DB) firstDue(ctx context.Context) (map[shop.TaskKind]time.Time, error) {
	const query = "SELECT kind, due_at FROM tasks WHERE kind > ? ORDER BY kind, due_at LIMIT 1"
	first := map[shop.TaskKind]time.Time{}
	for kind := shop.TaskKind(""); ; {
		var due time.Time
		before := kind
		err := db.read(ctx, query, []any{before}, func(rows *sql.Rows) error { return rows.Scan(&kind, millis{&due}) })
		if err != nil || kind == before {
			return first, err
		}
		first[kind] = due
	}
}
