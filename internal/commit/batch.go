package commit

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"doorbuster/internal/shop"
)

// errBlocked is the result of a command that needs a row locked elsewhere.
var errBlocked = shop.Refuse(shop.CodeBusy, "something that this needs is locked by another process; try again in a moment")

// attempt runs a batch as one transaction, and leaves each command's result in
// its job. The results stand only if it returns nil.
func (l *Lane) attempt(book *shop.Book, batch []*job, skipLocked bool) (err error) {
	tx, err := l.DB.Begin()
	if err != nil {
		return err
	}
	defer tx.Close()
	defer func() {
		if cause := recover(); cause != nil {
			err = &bug{cause: cause, stack: debug.Stack()}
		}
	}()

	needs := func(keys *shop.Keys) {
		for _, j := range batch {
			j.needs(keys)
		}
	}
	if err := tx.Load(book, needs, skipLocked); err != nil {
		return err
	}
	book.Now = l.Now().UTC().Truncate(time.Millisecond)

	for _, j := range batch {
		if skipLocked && book.Blocked(j.needs) {
			j.err = errBlocked
			continue
		}
		before := book.Changes()
		if j.err = j.apply(book); j.err != nil && book.Changes() != before {
			panic(fmt.Errorf("a command changed the Book and then refused: %w", j.err))
		}
	}

	if book.Changes() == 0 {
		return nil // refusals and replays rest on what is already on disk
	}
	return tx.Commit(book)
}

// A bug is a panic in a command.
type bug struct {
	cause any
	stack []byte
}

func (b *bug) Error() string { return fmt.Sprintf("panic: %v\n%s", b.cause, b.stack) }

// announce passes on the profile, if the batch that was committed changed it.
func (l *Lane) announce(book *shop.Book) {
	if _, changed, _ := book.Profiles.Dirty(); len(changed) > 0 && l.ProfileChanged != nil {
		l.ProfileChanged(changed[0])
	}
}

// deliver gives each caller the result of the attempt that stood.
func (l *Lane) deliver(batch []*job) {
	for _, j := range batch {
		if l.siding != nil && errors.Is(j.err, errBlocked) {
			l.siding.enqueue(j)
		} else {
			j.answer(j.err)
		}
	}
}
