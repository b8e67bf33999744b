package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"strings"

	"doorbuster/internal/shop"
)

// A table maps a Go type to rows that are found by their first column, and
// writes the SQL for them.
type table[K cmp.Ordered, V any] struct {
	name    string
	columns string
	fields  func(*V) []any // pointers, in the order of columns
	key     func(*V) K
	blank   func() *V // what a row is read over, if not the zero value
}

// An access is how a batch reads its rows.
type access int

const (
	unlocked      access = iota
	locked               // waits for rows that others have locked
	lockedOrStuck        // leaves out rows that others have locked, and marks them
)

// load returns the statements that fetch the rows wanted of this table.
func (t table[K, V]) load(d *dialect, rows *shop.Rows[K, V], how access) []statement {
	if !rows.Wanted() {
		return nil
	}
	keys := rows.TakeWanted()
	fetch := t.selectIn(keys, func(row *V) { rows.Found(t.key(row), row) })
	if how == unlocked {
		return []statement{fetch}
	}

	// Left to itself, MySQL scans a small table and waits for unrelated rows.
	fetch.head = t.selectFrom() + d.byPrimary + t.whereIn()
	fetch.tail = ") ORDER BY " + t.keyColumn() + d.forUpdate
	if how == locked {
		return []statement{fetch}
	}
	fetch.tail += d.skipLocked
	return []statement{fetch, t.selectIn(keys, func(row *V) {
		rows.Exists(t.key(row), row, shop.LockedRow{Table: t.name, Column: t.keyColumn(), Key: t.key(row)})
	})}
}

// peek returns the statement that reads those rows that need no lock.
func (t table[K, V]) peek(rows *shop.Rows[K, V]) []statement {
	keys := rows.TakePeeked()
	if len(keys) == 0 {
		return nil
	}
	return []statement{t.selectIn(keys, func(row *V) { rows.Found(t.key(row), row) })}
}

// save returns the statements that write this table's changes. New rows are
// plain inserts, so that the primary key decides when two nodes make the same one.
func (t table[K, V]) save(d *dialect, rows *shop.Rows[K, V]) []statement {
	added, changed, removed := rows.Dirty()
	var script []statement
	if len(added) > 0 {
		script = append(script, t.insert(added...))
	}
	if len(changed) > 0 {
		script = append(script, t.upsert(d, changed...))
	}
	if len(removed) > 0 {
		script = append(script, t.delete(d, removed...))
	}
	return script
}

func (t table[K, V]) insert(rows ...*V) statement {
	s := insertInto(t.name, t.columns, len(rows))
	for _, row := range rows {
		s.args = append(s.args, t.fields(row)...)
	}
	return s
}

func (t table[K, V]) upsert(d *dialect, rows ...*V) statement {
	s := t.insert(rows...)
	s.tail = d.orReplace(strings.Split(t.columns, ", ")[1:])
	return s
}

func (t table[K, V]) delete(d *dialect, keys ...K) statement {
	return statement{head: fmt.Sprintf(d.deleteFrom, t.name) + t.whereIn(), item: "?", tail: ")", width: 1, args: keyArgs(keys)}
}

// insertInto starts an INSERT, with room for the arguments of so many rows.
func insertInto(name, columns string, rows int) statement {
	width := strings.Count(columns, ",") + 1
	return statement{
		head:  "INSERT INTO " + name + " (" + columns + ") VALUES ",
		item:  "(" + repeat("?", width) + ")",
		width: width,
		args:  make([]any, 0, rows*width),
	}
}

func (t table[K, V]) selectIn(keys []K, found func(*V)) statement {
	s := statement{head: t.selectFrom() + t.whereIn(), item: "?", tail: ")", width: 1, args: keyArgs(keys), scan: t.scanner(found)}
	if t.key != nil && len(keys) > 0 && len(keys) <= maxBatchedKeys {
		s.batched = func(ctx context.Context, db *DB, shared sharing) error {
			rows, err := t.readBatched(ctx, db, keys, shared)
			for i := 0; err == nil && i < len(rows); i++ {
				found(rows[i])
			}
			return err
		}
	}
	return s
}

func (t table[K, V]) selectFrom() string { return "SELECT " + t.columns + " FROM " + t.name }

func (t table[K, V]) whereIn() string { return " WHERE " + t.keyColumn() + " IN (" }

func (t table[K, V]) keyColumn() string {
	column, _, _ := strings.Cut(t.columns, ",")
	return column
}

func (t table[K, V]) scanner(found func(*V)) func(*sql.Rows) error {
	return func(rows *sql.Rows) error {
		row, err := t.scan(rows)
		if err == nil {
			found(row)
		}
		return err
	}
}

// scan returns as much of the row as it could read, even with an error.
func (t table[K, V]) scan(rows *sql.Rows) (*V, error) {
	row := new(V)
	if t.blank != nil {
		row = t.blank()
	}
	if err := rows.Scan(t.fields(row)...); err != nil {
		return row, fmt.Errorf("read %s: %w", t.name, err)
	}
	return row, nil
}

func keyArgs[K cmp.Ordered](keys []K) []any {
	args := make([]any, len(keys))
	for i, key := range keys {
		args[i] = key
		if digest, ok := args[i].(shop.Digest); ok {
			args[i] = []byte(digest)
		}
	}
	return args
}

// find returns the rows that the rest of a query, after its FROM, selects.
func (t table[K, V]) find(ctx context.Context, db *DB, rest string, args ...any) (found []*V, err error) {
	err = db.read(ctx, t.selectFrom()+" "+rest, args, t.scanner(func(row *V) { found = append(found, row) }))
	return found, err
}

// get returns one row, or the error missing.
func (t table[K, V]) get(ctx context.Context, db *DB, key K, missing error) (*V, error) {
	found, err := t.readBatched(ctx, db, []K{key}, ownRows)
	if err != nil || len(found) == 0 {
		return nil, cmp.Or(err, missing)
	}
	return found[0], nil
}

// getAll returns those of the rows that exist, by key.
func (t table[K, V]) getAll(ctx context.Context, db *DB, keys []K) (map[K]*V, error) {
	found := make(map[K]*V, len(keys))
	return found, db.readList(ctx, t.selectIn(keys, func(row *V) { found[t.key(row)] = row }))
}

// readList runs a query that has a list in it, outside any transaction.
func (db *DB) readList(ctx context.Context, s statement) error { return db.readRows(ctx, s, ownRows) }

func (db *DB) readRows(ctx context.Context, s statement, shared sharing) error {
	if s.batched != nil {
		return s.batched(ctx, db, shared)
	}
	return s.pieces(longList, func(items int, args []any) error { return db.read(ctx, s.text(items), args, s.scan) })
}

// longList bounds a list. Beyond some thousands of keys SQLite runs out of
// parameters, and MySQL gives up on the index and scans, and locks, the table.
func longList(left int) int { return min(left, 1000) }
