package store

import (
	"context"
	"database/sql"
	"strings"
)

// A statement is SQL with a list in it: head, then item once for every width
// arguments, then tail. That lets each engine cut a long list as suits it.
// Without an item it is just head, which takes all the arguments.
type statement struct {
	head, item, tail string
	width            int
	args             []any
	scan             func(*sql.Rows) error // called for each row of the result

	// batched, if set, does the same as running the statement outside a transaction, but shares a query with others.
	batched func(context.Context, *DB, sharing) error
}

// plain is a statement without a list.
func plain(text string, args ...any) statement { return statement{head: text, args: args} }

// scanning makes a statement store its one row in targets.
func (s statement) scanning(targets ...any) statement {
	s.scan = func(rows *sql.Rows) error { return rows.Scan(targets...) }
	return s
}

// pieces cuts the list, and calls run with the number of items and the
// arguments of each piece. take says how many of the remaining items go next.
func (s statement) pieces(take func(left int) int, run func(items int, args []any) error) error {
	if s.item == "" {
		return run(0, s.args)
	}
	for args := s.args; len(args) > 0; {
		items := take(len(args) / s.width)
		if err := run(items, args[:items*s.width]); err != nil {
			return err
		}
		args = args[items*s.width:]
	}
	return nil
}

// text is the SQL for a list of so many items.
func (s statement) text(items int) string { return s.head + repeat(s.item, items) + s.tail }

func repeat(item string, n int) string { return strings.TrimSuffix(strings.Repeat(item+",", n), ",") }

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func each(ctx context.Context, q querier, query string, args []any, scan func(*sql.Rows) error) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return scanAll(rows, scan)
}

func scanAll(rows *sql.Rows, scan func(*sql.Rows) error) error {
	for rows.Next() {
		if err := scan(rows); err != nil {
			return corrupt{err}
		}
	}
	return rows.Err()
}

// collect scans a result of one column into a list.
func collect[T any](list *[]T) func(*sql.Rows) error {
	return func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(&value)
		*list = append(*list, value)
		return err
	}
}
