package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

func sqliteDialect(path string) dialect {
	return dialect{
		Name:      path,
		ID:        "INTEGER PRIMARY KEY",
		Key:       "TEXT",
		Word:      "TEXT",
		Digest:    "BLOB",
		Text:      "TEXT",
		Blob:      "BLOB",
		Clustered: " WITHOUT ROWID",
		IfNew:     "IF NOT EXISTS",

		listTables: "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
		goose:      "sqlite3",
		onConflict: "ON CONFLICT DO UPDATE SET",
		newValue:   "excluded.%s",
		deleteFrom: "DELETE FROM %s",
	}
}

const (
	sqliteReaders = "_pragma=busy_timeout(5000)&_pragma=query_only(1)"

	// synchronous(FULL) syncs the log at every commit, and fullfsync makes that
	// reach the platter on macOS too. The checkpointer empties the log.
	sqliteWriter = "_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)" +
		"&_pragma=cache_size(-12288)&_pragma=wal_autocheckpoint(0)&_pragma=journal_size_limit(134217728)" +
		"&_pragma=secure_delete(FAST)&_pragma=temp_store(MEMORY)&_txlock=immediate"
)

// sqliteEngine writes through one connection.
type sqliteEngine struct {
	path   string
	writer *sql.DB
	inUse  *flock.Flock // shared by the processes that may change the shop

	checkpointer checkpointer

	// turn holds the session while nobody is writing. Go serves those who wait
	// on a channel in order, so lanes take fair turns.
	turn chan *sqliteSession

	fairLock fairLock // does the same between processes

	// isAlone is set while alone holds the file of fairLock, for which a write would otherwise wait.
	isAlone atomic.Bool
}

func openSQLite(path string, create bool) (*DB, error) {
	flags := os.O_RDWR
	if create {
		flags |= os.O_CREATE
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// SQLite would make the file, which holds buyers' addresses, readable by
	// all. A file that exists is left alone: closing it would drop the locks of
	// any connection that this process has to it.
	if info, err := os.Stat(absolute); err != nil || info.IsDir() {
		file, err := os.OpenFile(absolute, flags, 0o600)
		if err != nil {
			return nil, fmt.Errorf("no database: %w", err)
		}
		if err := file.Close(); err != nil {
			return nil, err
		}
	}

	uri := sqliteURI(absolute)
	writer, err := sql.Open("sqlite", uri+sqliteWriter)
	if err != nil {
		return nil, err
	}
	readers, err := sql.Open("sqlite", uri+sqliteReaders)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	spare, err := sql.Open("sqlite", uri+sqliteWriter)
	if err != nil {
		return nil, errors.Join(err, writer.Close(), readers.Close())
	}
	poolSize := max(4, runtime.GOMAXPROCS(0))
	readers.SetMaxOpenConns(poolSize)
	readers.SetMaxIdleConns(poolSize)

	engine := &sqliteEngine{path: absolute, writer: writer, inUse: flock.New(absolute + "-in-use"), turn: make(chan *sqliteSession, 1)}
	engine.fairLock, engine.checkpointer.db = fairLock{flock.New(absolute + "-lock")}, spare
	engine.turn <- &sqliteSession{engine: engine, prepared: map[shape]*sql.Stmt{}}
	return &DB{dialect: sqliteDialect(path), engine: engine, readers: readers, frequent: &preparedQueries{db: readers}}, nil
}

func sqliteURI(absolute string) string {
	return "file:" + (&url.URL{Path: filepath.ToSlash(absolute)}).EscapedPath() + "?"
}

// share says, until close, that this process may change the shop.
func (e *sqliteEngine) share() error {
	if got, err := e.inUse.TryRLock(); err != nil || got {
		return err
	}
	return errors.New("it is being copied to MySQL, or its secrets are being reset")
}

// takeOver keeps out, until close, every process that could change the shop.
func (e *sqliteEngine) takeOver(orElse string) error {
	if got, err := e.inUse.TryLock(); err != nil || got {
		return err
	}
	return fmt.Errorf("%s is still selling, and %s; stop doorbuster serve first", e.path, orElse)
}

func (e *sqliteEngine) alone(ctx context.Context, f func(*sql.DB) error) error {
	lock := flock.New(e.path + "-lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	e.isAlone.Store(true)
	defer e.isAlone.Store(false)
	return errors.Join(f(e.writer), lock.Unlock())
}

func (e *sqliteEngine) alreadyThere(err error) bool {
	return strings.Contains(err.Error(), "duplicate column name") // it has no code of its own
}

func (e *sqliteEngine) classify(err error) (FaultKind, bool) {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return Unreachable, false
	}
	switch failure.Code() {
	case sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY, sqlite3.SQLITE_CONSTRAINT_UNIQUE:
		return Collision, true
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE:
		// The commit's frame comes last in the log, and was not wholly written.
		return DiskFull, true
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_MISMATCH:
		return BadData, true
	}
	return Unreachable, false
}

func (e *sqliteEngine) close() error {
	s := <-e.turn
	defer func() { e.turn <- s }()
	err := e.checkpointer.close()
	for shape, statement := range s.prepared {
		err = errors.Join(err, statement.Close())
		delete(s.prepared, shape)
	}
	if s.conn != nil {
		err = errors.Join(err, s.conn.Close())
		s.conn = nil
	}
	return errors.Join(err, e.writer.Close(), e.inUse.Close())
}

// sqliteSession runs statements with no context: each would cost a goroutine,
// and nothing here waits for longer than the busy timeout.
type sqliteSession struct {
	engine    *sqliteEngine
	conn      *sql.Conn
	prepared  map[shape]*sql.Stmt
	committed bool
}

// A shape identifies a prepared statement.
type shape struct {
	head, tail string
	items      int
}

func (e *sqliteEngine) begin() (_ session, err error) {
	s := <-e.turn
	if s.conn == nil {
		s.conn, err = e.writer.Conn(context.Background())
	}
	take := func() error { return s.run(plain("BEGIN IMMEDIATE")) }
	if err == nil && e.isAlone.Load() {
		err = take()
	} else if err == nil {
		err = e.fairLock.acquire(take)
	}
	if err != nil {
		e.turn <- s
		return nil, err
	}
	s.committed = false
	return s, nil
}

func (s *sqliteSession) query(script []statement) error { return s.run(script...) }

func (s *sqliteSession) commit(script []statement) (sent bool, err error) {
	if err := s.run(script...); err != nil {
		return false, err
	}
	err = s.run(plain("COMMIT"))
	if s.committed = err == nil; s.committed {
		s.engine.checkpointer.consider(s)
	}
	return true, err
}

func (s *sqliteSession) close() {
	if !s.committed {
		_ = s.run(plain("ROLLBACK")) // after some errors SQLite has rolled back by itself
	}
	s.engine.turn <- s
}

func (s *sqliteSession) run(script ...statement) error {
	for _, statement := range script {
		err := statement.pieces(preparedSize, func(items int, args []any) error { return s.runPiece(statement, items, args) })
		if err != nil {
			return err
		}
	}
	return nil
}

// preparedSize cuts lists to a few lengths, so that each is parsed only once.
func preparedSize(left int) int {
	for _, size := range [...]int{32, 8, 2} {
		if left >= size {
			return size
		}
	}
	return 1
}

// withoutUndo spares SQLite a copy of every page that an insert changes, which
// it keeps to undo that one statement. Any error rolls back the whole transaction.
func withoutUndo(query string) string {
	if rest, ok := strings.CutPrefix(query, "INSERT INTO "); ok {
		return "INSERT OR FAIL INTO " + rest
	}
	return query
}

func (s *sqliteSession) runPiece(statement statement, items int, args []any) (err error) {
	shape := shape{statement.head, statement.tail, items}
	prepared, ok := s.prepared[shape]
	if !ok {
		if prepared, err = s.conn.PrepareContext(context.Background(), withoutUndo(statement.text(items))); err != nil {
			return err
		}
		s.prepared[shape] = prepared
	}
	if statement.scan == nil {
		_, err = prepared.Exec(args...)
		return err
	}
	rows, err := prepared.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return scanAll(rows, statement.scan)
}
