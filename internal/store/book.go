package store

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"doorbuster/internal/shop"
)

// A Tx is the transaction of one batch.
type Tx struct {
	db      *DB
	session session
}

// Begin starts a batch's transaction. Close must follow.
func (db *DB) Begin() (*Tx, error) {
	session, err := db.engine.begin()
	if err != nil {
		return nil, db.fault(err)
	}
	return &Tx{db: db, session: session}, nil
}

// Close rolls back, unless the transaction was committed.
func (tx *Tx) Close() { tx.session.close() }

// Load locks and reads the rows that needs names, and those that they name in
// turn. With skipLocked it does not wait for rows that are locked elsewhere,
// and commands that need them are [shop.Book.BlockedBy] them.
func (tx *Tx) Load(book *shop.Book, needs func(*shop.Keys), skipLocked bool) error {
	lock := locked
	if skipLocked {
		lock = lockedOrStuck
	}
	err := tx.db.load(book, needs, lock, tx.session.query)
	book.BundleID() // now, so that it is below the ids of its orders: see ReindexFrom
	return tx.db.fault(err)
}

// LoadUnlocked reads the rows that needs names, with no lock and no transaction. Others have the same rows, so none may be changed.
func (db *DB) LoadUnlocked(ctx context.Context, book *shop.Book, needs func(*shop.Keys)) error {
	return db.load(book, needs, unlocked, func(script []statement) error {
		for _, s := range script {
			if err := db.readRows(ctx, s, sharedRows); err != nil {
				return err
			}
		}
		return nil
	})
}

// load asks for rows in rounds, each one round trip, until no more are named.
func (d *dialect) load(book *shop.Book, needs func(*shop.Keys), how access, query func([]statement) error) error {
	keys, l := book.Keys(), loader{dialect: d, book: book, how: how}
	for {
		needs(keys)
		script, err := l.nextRound()
		if err != nil || len(script) == 0 {
			return err
		}
		if err := query(script); err != nil || l.done {
			return err
		}
	}
}

// A loader fills one Book.
type loader struct {
	*dialect
	book *shop.Book
	how  access

	passed      int // how many of bookTables it is too late to lock
	hasSettings bool
	done        bool // the latest round is of rows that name no others
}

// nextRound returns as many reads as can go in one round trip. Those that take
// no lock wait for the locks that are known to be needed.
func (l *loader) nextRound() (script []statement, err error) {
	for i := range bookTables {
		t := &bookTables[i]
		wanted := t.wanted != nil && t.wanted(l.book)
		switch {
		case t.round == startsRound && len(script) > 0 && wanted:
			return script, nil
		case t.round == startsRound && len(script) > 0:
			return append(script, l.reads()...), nil
		case t.round == afterReads:
			if reads := l.reads(); len(reads) > 0 {
				return append(script, reads...), nil
			}
			l.done = len(script) == 0
		}
		if !wanted {
			continue
		}
		if i < l.passed && l.how != unlocked {
			return nil, corrupt{fmt.Errorf("a batch would lock %s after %s, against the order of store.bookTables", t.name, bookTables[l.passed-1].name)}
		}
		leads := t.leads(l.book)
		script, l.passed = append(script, t.lock(l.dialect, l.book, l.how)...), i+1
		if t.round == endsRound && leads {
			return script, nil
		}
	}
	return script, nil
}

// reads returns the statements for the rows that need no lock.
func (l *loader) reads() (script []statement) {
	for i := range bookTables {
		if read := bookTables[i].read; read != nil {
			script = append(script, read(l.dialect, l.book)...)
		}
	}
	if book := l.book; !l.hasSettings {
		l.hasSettings = true
		script = append(script, profiles.selectIn([]shop.ID{shop.ProfileID}, func(p *shop.Profile) { book.Settings = p.Settings }))
	}
	return script
}

// saves adds to a script the statements that write what changed in a Book.
func (d *dialect) saves(book *shop.Book, script ...statement) []statement {
	for i := range bookTables {
		script = append(script, bookTables[i].save(d, book)...)
	}
	return script
}

// Commit saves what changed in the Book, durably. An error that leaves it
// unknown whether that happened is a [*Doubt].
func (tx *Tx) Commit(book *shop.Book) error {
	attempt := attempt{startedAt: time.Now().UnixMilli(), nonce: rand.Int64()}
	sent, err := tx.session.commit(tx.db.saves(book, attempt.record(true)))
	if err == nil {
		tx.db.bells.ring(book)
		return nil
	}
	if _, certain := tx.db.classify(err); sent && !certain {
		return &Doubt{Cause: tx.db.fault(err), attempt: attempt}
	}
	return tx.db.fault(err)
}
