// Package store owns all SQL: loading and saving a Book, queries, the audit and
// migrations. Every statement is written once; what SQLite and MySQL spell
// differently is in their two dialects. It holds no rules.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"doorbuster/internal/auth"
	"doorbuster/internal/guard"
	"doorbuster/internal/shop"
)

// A DB is one shop's database.
type DB struct {
	dialect
	engine   engine
	readers  *sql.DB
	frequent querier   // the readers, for the few queries that are run all the time
	rotation *rotation // nil without replicas
	bells    bells

	cipher   *auth.Cipher // nil until a SQLite shop's key file has been read
	keyGiven bool
	batchers sync.Map // a *readBatcher, by its table's name

	breakers *guard.Breakers
	breaker  *guard.Breaker // the primary's; nil in a replica's DB
}

// An engine is what SQLite and MySQL do differently.
type engine interface {
	// begin starts a write transaction.
	begin() (session, error)

	// alone runs f while no other process is migrating the database.
	alone(ctx context.Context, f func(*sql.DB) error) error

	// classify says what kind of fault a driver's error is, and whether it
	// proves that the transaction did not commit.
	classify(err error) (kind FaultKind, certain bool)

	// alreadyThere reports whether a schema change failed because it had been made.
	alreadyThere(err error) bool

	close() error
}

// A session is one write transaction on a connection of its own.
type session interface {
	// query runs statements that return rows.
	query(script []statement) error

	// commit runs statements and commits. An error with sent set came after
	// COMMIT may have reached the database.
	commit(script []statement) (sent bool, err error)

	// close rolls back whatever is not committed.
	close()
}

// Open opens the database that a SQLite path or a mysql:// URL names. It
// creates and migrates it as needed. Without a secretKey, a SQLite shop uses its key file.
func Open(ctx context.Context, name, secretKey string) (*DB, error) {
	return open(ctx, name, secretKey, true)
}

// OpenExisting is Open for callers that use no secret, and to whom a mistyped name must not look like an empty shop.
func OpenExisting(ctx context.Context, name, secretKey string) (*DB, error) {
	return open(ctx, name, secretKey, false)
}

// IsMySQL reports whether a database's name is a MySQL URL rather than a SQLite path.
func IsMySQL(name string) bool { return strings.HasPrefix(name, "mysql://") }

func open(ctx context.Context, name, secretKey string, create bool) (*DB, error) {
	if err := checkListed(bookTables); err != nil {
		return nil, err
	}
	db, err := openUnmigrated(ctx, name, secretKey, create)
	if err != nil {
		return nil, err
	}
	if err := db.ready(ctx, create); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", db.Name, err), db.Close())
	}
	return db, nil
}

func (db *DB) ready(ctx context.Context, toChange bool) error {
	if engine, ok := db.engine.(*sqliteEngine); ok && toChange {
		if err := engine.share(); err != nil {
			return err
		}
	}
	// Before the migration, whose lock a copy holds. A new database has no table to ask.
	if err := db.finished(ctx); errors.Is(err, errUnfinishedCopy) {
		return err
	}
	if err := db.migrate(ctx); err != nil || !toChange {
		return err
	}
	return db.useSecrets(ctx)
}

func openUnmigrated(ctx context.Context, name, secretKey string, create bool) (db *DB, err error) {
	cipher, err := givenCipher(name, secretKey)
	if err != nil {
		return nil, err
	}
	switch scheme, _, isURL := strings.Cut(name, "://"); {
	case IsMySQL(name):
		db, err = openMySQL(ctx, name, create)
	case isURL:
		err = fmt.Errorf("%s:// is not a database that Doorbuster runs on; give a SQLite path or a mysql:// URL", scheme)
	default:
		db, err = openSQLite(name, create)
	}
	if err == nil {
		db.cipher, db.keyGiven = cipher, cipher != nil
	}
	return db, err
}

// ShortName is the database's name without its hosts, which nodes may spell differently.
func (db *DB) ShortName() string {
	if IsMySQL(db.Name) {
		return path.Base(db.Name)
	}
	return filepath.Base(db.Name)
}

// File is the path of a SQLite database, and empty on MySQL.
func (db *DB) File() string {
	if engine, ok := db.engine.(*sqliteEngine); ok {
		return engine.path
	}
	return ""
}

// HasOneWriter reports whether a write shuts out those of all other processes, whatever their rows.
func (db *DB) HasOneWriter() bool { return db.File() != "" }

// LimitReaders sets how many connections reads may use at once.
func (db *DB) LimitReaders(connections int) {
	db.readers.SetMaxOpenConns(connections)
	db.readers.SetMaxIdleConns(connections)
}

// Close closes every connection.
func (db *DB) Close() error {
	return errors.Join(db.rotation.close(), db.readers.Close(), db.engine.close())
}

// read runs a query outside any transaction, and calls scan for each row.
func (db *DB) read(ctx context.Context, query string, args []any, scan func(*sql.Rows) error) error {
	return db.readFrom(ctx, db.readers, query, args, scan)
}

func (db *DB) readFrom(ctx context.Context, q querier, query string, args []any, scan func(*sql.Rows) error) error {
	if db.breaker.Failing() {
		return db.fault(guard.ErrOpen)
	}
	ctx, release := db.breaker.Bind(ctx)
	defer release()
	return db.fault(each(ctx, q, query, args, scan))
}

func firstRow[V any](found []*V, err error) (*V, error) {
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

func (db *DB) ids(ctx context.Context, query string, args ...any) (ids []shop.ID, err error) {
	err = db.read(ctx, query, args, collect(&ids))
	return ids, err
}

// write runs statements as a transaction of their own. It is for rows that no
// rule depends on: everything else is changed by a command.
func (db *DB) write(script ...statement) error {
	return db.transact(func(session) ([]statement, error) { return script, nil })
}

// readThenWrite runs a query, and then in the same transaction whatever decide
// makes of it. An error from decide is returned as it is, and nothing is written.
func (db *DB) readThenWrite(read statement, decide func() ([]statement, error)) error {
	return db.transact(func(s session) ([]statement, error) {
		if err := s.query([]statement{read}); err != nil {
			return nil, db.fault(err)
		}
		return decide()
	})
}

// transact is the one way to commit outside a batch.
func (db *DB) transact(prepare func(session) ([]statement, error)) error {
	if db.breaker.Failing() {
		return db.fault(guard.ErrOpen)
	}
	session, err := db.engine.begin()
	if err != nil {
		return db.fault(err)
	}
	defer session.close()
	writes, err := prepare(session)
	if err != nil {
		return err
	}
	sent, err := session.commit(writes)
	if err == nil {
		return nil
	}
	kind, certain := db.classify(err)
	return &Fault{Kind: kind, Unsettled: sent && !certain, err: err}
}
