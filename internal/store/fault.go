package store

import "errors"

// A FaultKind says what can be done about a database error.
type FaultKind int

const (
	// Unreachable is a lost connection, or a server that is read-only or busy. It may pass.
	Unreachable FaultKind = iota
	// Collision is a deadlock, or a key that another node inserted first. A retry sees their work.
	Collision
	// LockTimeout is a row that stayed locked by someone else.
	LockTimeout
	// DiskFull lasts until someone makes room.
	DiskFull
	// BadData is a row or a statement that will fail every time.
	BadData
)

// A Fault is an error from the database.
type Fault struct {
	Kind FaultKind

	// Unsettled marks a write outside a batch that may have been saved all the same.
	Unsettled bool

	err error
}

func (f *Fault) Error() string { return "database: " + f.err.Error() }

func (f *Fault) Unwrap() error { return f.err }

// corrupt marks a row that could not be decoded or encoded.
type corrupt struct{ error }

func (db *DB) fault(err error) error {
	if err == nil {
		return nil
	}
	kind, _ := db.classify(err)
	return &Fault{Kind: kind, err: err}
}

func (db *DB) classify(err error) (kind FaultKind, certain bool) {
	if _, ok := errors.AsType[corrupt](err); ok {
		return BadData, true
	}
	return db.engine.classify(err)
}
