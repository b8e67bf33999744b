package store

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/go-sql-driver/mysql"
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
	db    *DB     // only for reading
	probe *sql.DB // apart, so that a pool full of reports does not look like a dead server

	// contact is nil while the replica is out of the rotation. It ends when the
	// server stops answering, which frees the reads that hang on it.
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
	return &replica{db: &DB{dialect: primary.dialect, engine: primary.engine, readers: readers}, probe: sql.OpenDB(connector)}, nil
}

// watch keeps the replica in the rotation for as long as it keeps up, and logs each change.
func (r *replica) watch(ctx context.Context, primary *DB, log *slog.Logger) {
	for said := ""; ctx.Err() == nil; {
		r.watchUntilSilent(ctx, primary, func(unfit error) { said = report(log, said, unfit) })
	}
}

func (r *replica) watchUntilSilent(ctx context.Context, primary *DB, tell func(unfit error)) {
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
		if tell(err); err == nil {
			r.contact.Store(&contact)
			continue
		}
		r.contact.Store(nil)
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

// report logs a replica's state, unless that is what was last said.
func report(log *slog.Logger, said string, unfit error) string {
	level, message := slog.LevelInfo, "a replica is serving reads"
	if unfit != nil {
		level, message, log = slog.LevelWarn, "a replica is out of the rotation; its reads go to the primary", log.With("error", unfit)
	}
	if message != said {
		log.Log(context.Background(), level, message)
	}
	return message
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
