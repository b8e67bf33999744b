package commit

import (
	"math/rand/v2"
	"time"

	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

const (
	maxAttempts = 8
	retryFor    = 4 * time.Second  // no new attempt starts after this
	settleFor   = 10 * time.Second // longer than a dead connection keeps its locks
	waryFor     = 3 * time.Second  // after a lock timeout, skip locked rows for this long
)

// settle finds out what became of a doubtful commit. It returns nil if the
// batch is on disk, and the commit's own error if it never can be.
func (l *Lane) settle(doubt *store.Doubt) error {
	deadline := time.Now().Add(settleFor)
	for attempt := 1; ; attempt++ {
		committed, err := l.DB.Settle(doubt)
		switch {
		case err == nil && committed:
			l.Log.Warn("a doubtful commit was found on disk", "error", doubt.Cause)
			return nil
		case err == nil:
			return doubt.Cause
		case time.Now().After(deadline):
			l.Log.Error("a doubtful commit could not be settled", "commit", doubt.Cause, "error", err)
			return unknownOutcome()
		}
		pause(attempt)
	}
}

// split halves a batch that will fail every time, until the culprit is alone.
func (l *Lane) split(batch []*job, awaited *shop.LockedRow, err error) {
	if len(batch) == 1 {
		batch[0].answer(err)
		return
	}
	l.commit(batch[:len(batch)/2], awaited)
	l.commit(batch[len(batch)/2:], awaited)
}

// Refusal is what a caller is told of a fault. Bad data has no refusal: it is
// an internal error.
func Refusal(fault *store.Fault) error {
	if fault.Unsettled {
		return unknownOutcome()
	}
	switch fault.Kind {
	case store.BadData:
		return fault
	case store.DiskFull:
		return shop.Refuse(shop.CodeUnavailable, "the database's disk is full or cannot be written; nothing was changed")
	case store.Collision, store.LockTimeout:
		return errBlocked
	default:
		return unreachable()
	}
}

func fail(batch []*job, err error) {
	for _, j := range batch {
		j.answer(err)
	}
}

// pause waits up to twice as long after each attempt, at random, so that nodes
// that collided do not meet again.
func pause(attempt int) {
	longest := 2 * time.Millisecond << min(attempt, 8)
	time.Sleep(longest/2 + rand.N(longest/2))
}
