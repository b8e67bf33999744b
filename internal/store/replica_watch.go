package store

import (
	"context"
	"database/sql"
	"errors"
	"sync/atomic"
	"time"

	"github.com/go-sql-driver/mysql"

	"doorbuster/internal/guard"
)

const (
	replicaCheckEvery = 250 * time.Millisecond
	replicaLag        = 100 * time.Millisecond // the longest that a read waits for a replica to catch up
	replicaSilence    = 500 * time.Millisecond // and for it to say whether it has
)

var (
	errBehind  = errors.New("it lacks some of the primary's commits: it is lagging, stopped, or follows another server")
	errNoGTIDs = errors.New("the primary's gtid_mode is not ON, so no replica can show that it has caught up")
)

// A replica is one server that follows the primary.
type replica struct {
	host     string
	caughtUp atomic.Int64 // when it last had every commit, or else was added, in Unix nanoseconds

	db    *DB     // only for reading
	probe *sql.DB // apart, so that a pool full of reports does not look like a dead server

	breaker *guard.Breaker // closed while the replica is in the rotation

	// contact ends when the server stops answering, which frees the reads that
	// hang on it. One that merely lags may finish them.
	contact atomic.Pointer[context.Context]
}

func newReplica(primary *DB, config *mysql.Config, host string, connections int) (*replica, error) {
	config = config.Clone()
	aim(config, host)
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	readers := sql.OpenDB(connector)
	readers.SetMaxOpenConns(connections)
	readers.SetMaxIdleConns(connections)
	readers.SetConnMaxIdleTime(time.Minute)
	breaker := primary.breakers.For(guard.Dependency{
		Name: "replica:" + host, Failures: 1, Unproven: true, Effect: "The replica is out of the rotation; its reads go to the others, or to the primary.",
	})
	return &replica{host: host, breaker: breaker, db: &DB{dialect: primary.dialect, engine: primary.engine, readers: readers, frequent: readers}, probe: sql.OpenDB(connector)}, nil
}

// watch keeps the replica in the rotation for as long as it keeps up.
func (r *replica) watch(ctx context.Context, primary *DB) {
	r.caughtUp.Store(time.Now().UnixNano())
	for ctx.Err() == nil {
		r.watchUntilSilent(ctx, primary)
	}
}

func (r *replica) watchUntilSilent(ctx context.Context, primary *DB) {
	contact, lose := context.WithCancel(ctx)
	defer lose()
	for {
		select {
		case <-ctx.Done():
		case <-time.After(replicaCheckEvery):
		}
		err := r.check(ctx, primary)
		if ctx.Err() != nil {
			return
		}
		r.contact.Store(&contact)
		if r.breaker.Record(err); err == nil {
			r.caughtUp.Store(time.Now().UnixNano())
			continue
		}
		if _, ofPrimary := errors.AsType[*Fault](err); !ofPrimary && !errors.Is(err, errBehind) && !errors.Is(err, errNoGTIDs) {
			return
		}
	}
}

// check fails with a Fault if it is the primary that did not answer.
func (r *replica) check(ctx context.Context, primary *DB) error {
	ask, cancel := context.WithTimeout(ctx, replicaSilence)
	defer cancel()
	at, err := primary.position(ask)
	if err != nil {
		return err
	}
	return reach(ctx, r.probe, at)
}

// A position is what a server has committed.
type position struct {
	gtids string

	// An edit shows a moment before its GTID does, and caches go by the version.
	catalogVersion int64
}

func (db *DB) position(ctx context.Context) (at position, err error) {
	var numbered bool
	const query = "SELECT @@GLOBAL.gtid_mode = 'ON', @@GLOBAL.gtid_executed, catalog_version FROM profile"
	err = db.read(ctx, query, nil, func(rows *sql.Rows) error { return rows.Scan(&numbered, &at.gtids, &at.catalogVersion) })
	if err == nil && !numbered {
		err = errNoGTIDs
	}
	return at, err
}

// reach waits briefly for a server to have committed all that a position holds.
func reach(ctx context.Context, server *sql.DB, at position) error {
	ctx, cancel := context.WithTimeout(ctx, replicaSilence)
	defer cancel()
	var late bool
	var version int64
	const query = "SELECT WAIT_FOR_EXECUTED_GTID_SET(?, ?), catalog_version FROM profile"
	if err := server.QueryRowContext(ctx, query, at.gtids, replicaLag.Seconds()).Scan(&late, &version); err != nil {
		return err
	}
	if !late && version < at.catalogVersion { // that row may have been read before the wait
		if err := server.QueryRowContext(ctx, "SELECT catalog_version FROM profile").Scan(&version); err != nil {
			return err
		}
	}
	if late || version < at.catalogVersion {
		return errBehind
	}
	return nil
}
