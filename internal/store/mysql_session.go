package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"strings"
)

// mysqlSession sends a whole script as one round trip. BEGIN goes with the
// first and COMMIT with the last, so most batches take two.
type mysqlSession struct {
	conn *sql.Conn
	open bool // BEGIN has been sent, and COMMIT has not succeeded
}

func (e *mysqlEngine) begin() (session, error) {
	conn, err := e.writers.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	return &mysqlSession{conn: conn}, nil
}

// A trip is statements that are sent together.
type trip struct {
	text  strings.Builder
	args  []any
	scans []func(*sql.Rows) error
	bytes int
}

// maxTripBytes keeps a trip far below MySQL's max_allowed_packet of 64 MiB.
const maxTripBytes = 2 << 20

// send runs a script, but for its last trip, which it returns.
func (s *mysqlSession) send(script []statement, run func(*trip) error) (*trip, error) {
	current := new(trip)
	if !s.open {
		current.text.WriteString("BEGIN;")
		s.open = true
	}
	for _, statement := range script {
		sizes, err := encode(statement)
		if err != nil {
			return nil, err
		}
		take := func(left int) (items int) {
			for next := len(sizes) - left; items < longList(left) && (items == 0 || current.bytes < maxTripBytes); items++ {
				current.bytes += sizes[next+items]
			}
			return items
		}
		err = statement.pieces(take, func(items int, args []any) error {
			current.text.WriteString(statement.text(items))
			current.text.WriteByte(';')
			current.args = append(current.args, args...)
			current.scans = append(current.scans, statement.scan)
			if current.bytes < maxTripBytes {
				return nil
			}
			full := current
			current = new(trip)
			return run(full)
		})
		if err != nil {
			return nil, err
		}
	}
	return current, nil
}

// encode turns a statement's documents into text, and returns how many bytes
// of them each item has. Only documents and long text can make a trip large.
func encode(s statement) (sizes []int, err error) {
	if s.item == "" {
		return nil, nil
	}
	sizes = make([]int, len(s.args)/s.width)
	for i, arg := range s.args {
		if valuer, ok := arg.(driver.Valuer); ok {
			if s.args[i], err = valuer.Value(); err != nil {
				return nil, err
			}
		}
		switch value := s.args[i].(type) {
		case string:
			sizes[i/s.width] += len(value)
		case *string:
			sizes[i/s.width] += len(*value)
		case *[]byte:
			sizes[i/s.width] += len(*value)
		}
	}
	return sizes, nil
}

func (s *mysqlSession) query(script []statement) error {
	last, err := s.send(script, s.queryTrip)
	if err != nil {
		return err
	}
	return s.queryTrip(last)
}

func (s *mysqlSession) queryTrip(t *trip) error {
	if len(t.scans) == 0 {
		// Nothing to read: whatever comes next can carry the BEGIN.
		s.open = s.open && t.text.Len() == 0
		return nil
	}
	rows, err := s.conn.QueryContext(context.Background(), t.text.String(), t.args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for i, scan := range t.scans {
		if i > 0 && !rows.NextResultSet() {
			return errors.Join(errors.New("a result is missing"), rows.Err())
		}
		if err := scanAll(rows, scan); err != nil {
			return err
		}
	}
	return nil
}

func (s *mysqlSession) commit(script []statement) (sent bool, err error) {
	last, err := s.send(script, s.execTrip)
	if err != nil {
		return false, err
	}
	last.text.WriteString("COMMIT")
	err = s.execTrip(last)
	s.open = err != nil
	return true, err
}

func (s *mysqlSession) execTrip(t *trip) error {
	_, err := s.conn.ExecContext(context.Background(), t.text.String(), t.args...)
	return err
}

func (s *mysqlSession) close() {
	if s.open {
		if _, err := s.conn.ExecContext(context.Background(), "ROLLBACK"); err != nil {
			// A connection that may be inside a transaction must not be used again.
			_ = s.conn.Raw(func(any) error { return driver.ErrBadConn })
		}
	}
	_ = s.conn.Close()
}
