package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
)

func mysqlDialect(name string) dialect {
	return dialect{
		Name: name,
		ID:   "BIGINT NOT NULL PRIMARY KEY",
		// Binary, because MySQL's text collations fold case and accents, or ignore trailing spaces.
		Key:    "VARBINARY(255)",
		Word:   "VARBINARY(32)",
		Digest: "BINARY(16)",
		Text:   "MEDIUMTEXT CHARACTER SET utf8mb4",
		Blob:   "MEDIUMBLOB",

		snapshot:   sql.LevelRepeatableRead,
		listTables: "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE()",
		goose:      "mysql",
		byPrimary:  " FORCE INDEX (PRIMARY)",
		forUpdate:  " FOR UPDATE",
		skipLocked: " SKIP LOCKED",
		onConflict: "ON DUPLICATE KEY UPDATE",
		newValue:   "VALUES(%s)",
		// With FORCE INDEX, a DELETE still scans a small table, and so waits for rows that are not its own.
		deleteFrom: "DELETE /*+ INDEX(%s PRIMARY) */ FROM %[1]s",
	}
}

const mysqlReaders = 16

// mysqlEngine borrows a connection for each transaction. The pool has no limit
// of its own, so that no lane ever waits for another's connection.
type mysqlEngine struct {
	writers  *sql.DB
	readers  *sql.DB
	probe    *sql.DB
	follower *follower // nil in a tool that was given one host
}

func openMySQL(ctx context.Context, name string, create bool) (_ *DB, err error) {
	config, hosts, err := parseMySQL(name)
	if err != nil {
		return nil, err
	}
	label := fmt.Sprintf("mysql://%s/%s", strings.Join(hosts, ","), config.DBName)
	var follower *follower
	defer func() {
		if err != nil {
			err = errors.Join(err, follower.Close())
		}
	}()
	if create || len(hosts) > 1 { // an audit may be pointed at a replica
		if follower, err = follow(ctx, config, hosts); err != nil {
			return nil, err
		}
	}
	if err := prepareServer(ctx, config, create); err != nil {
		return nil, fmt.Errorf("open %s: %w", label, err)
	}

	readers, err := connect(config, follower)
	if err != nil {
		return nil, err
	}
	readers.SetMaxOpenConns(mysqlReaders)
	readers.SetMaxIdleConns(mysqlReaders)
	readers.SetConnMaxIdleTime(time.Minute)

	writers, err := connect(writerConfig(config), follower)
	if err != nil {
		return nil, errors.Join(err, readers.Close())
	}
	writers.SetMaxIdleConns(16)
	writers.SetConnMaxIdleTime(2 * time.Second) // before the server's wait_timeout does

	probe, err := connect(config, follower)
	if err != nil {
		return nil, errors.Join(err, readers.Close(), writers.Close())
	}

	return &DB{dialect: mysqlDialect(label), engine: &mysqlEngine{writers: writers, readers: readers, probe: probe, follower: follower}, readers: readers, frequent: readers}, nil
}

func writerConfig(base *mysql.Config) *mysql.Config {
	config := base.Clone()
	config.MultiStatements = true
	config.RejectReadOnly = true
	config.ReadTimeout = 10 * time.Second // nothing else bounds a COMMIT
	config.WriteTimeout = 10 * time.Second
	maps.Copy(config.Params, map[string]string{
		"transaction_isolation":    "'READ-COMMITTED'",
		"innodb_lock_wait_timeout": "1",
		"lock_wait_timeout":        "2",
		// A node that freezes while it holds the hot row loses it after this long.
		"wait_timeout":      "5",
		"net_write_timeout": "5",
		"net_read_timeout":  "5",
		// MySQL then checks the UTF-8 of a batch's JSON only once, as it stores it.
		"character_set_client":     "'binary'",
		"character_set_connection": "'binary'",
	})
	return config
}

// connect returns a pool. With a follower, it takes only connections that reach the primary.
func connect(config *mysql.Config, f *follower) (*sql.DB, error) {
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	if f != nil {
		connector = primaryConnector{connector, f}
	}
	return sql.OpenDB(connector), nil
}

func (e *mysqlEngine) alone(ctx context.Context, f func(*sql.DB) error) error {
	conn, err := e.readers.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	const name = "SHA2(CONCAT('doorbuster.', DATABASE()), 256)"
	var got bool
	if err := conn.QueryRowContext(ctx, "SELECT GET_LOCK("+name+", 600)").Scan(&got); err != nil {
		return err
	}
	if !got {
		return errors.New("another node has been migrating this database for 10 minutes")
	}
	failure := f(e.readers) // the writers' timeouts are too short for a schema change
	_, err = conn.ExecContext(context.WithoutCancel(ctx), "DO RELEASE_LOCK("+name+")")
	return errors.Join(failure, err)
}

// MySQL's error numbers.
const (
	erDiskFull        = 1021
	erDuplicateColumn = 1060
	erDuplicateIndex  = 1061
	erDuplicateKey    = 1062
	erTableFull       = 1114
	erTableDenied     = 1142
	erUnknownVariable = 1193
	erLockTimeout     = 1205
	erDeadlock        = 1213
	erCheckViolated   = 3819
)

func (e *mysqlEngine) alreadyThere(err error) bool {
	return isMySQLError(err, erDuplicateIndex) || isMySQLError(err, erDuplicateColumn)
}

// classify is certain only of errors that end a statement before the COMMIT
// behind it is run. A group has answered COMMIT with an error and kept the rows.
func (e *mysqlEngine) classify(err error) (FaultKind, bool) {
	if errors.Is(err, mysql.ErrPktTooLarge) {
		return BadData, true
	}
	failure, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return Unreachable, false
	}
	switch failure.Number {
	case erDuplicateKey, erDeadlock:
		return Collision, true
	case erLockTimeout:
		return LockTimeout, false
	case erTableFull, erDiskFull:
		return DiskFull, failure.Number == erTableFull
	case erCheckViolated:
		return BadData, true
	}
	switch string(failure.SQLState[:2]) {
	case "22", "23", "45": // bad value, broken constraint, raised by a trigger
		return BadData, true
	}
	return Unreachable, false
}

func (e *mysqlEngine) close() error {
	return errors.Join(e.writers.Close(), e.probe.Close(), e.follower.Close())
}
