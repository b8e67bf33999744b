package commit

import (
	"errors"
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

// commit sees a batch through: every job in it is answered, or set aside.
// The batch of a siding first waits for that siding's row. It reports whether
// the first attempt was committed.
func (l *Lane) commit(batch []*job, awaited *shop.LockedRow) (smooth bool) {
	defer l.watch(batch)()
	deadline := time.Now().Add(retryFor)
	for attempt := 1; ; attempt++ {
		if l.DB.Breaker().Failing() {
			fail(batch, unreachable())
			return false
		}
		book := shop.NewBook(l.NewID)
		err := l.attempt(book, batch, awaited)
		if doubt, ok := errors.AsType[*store.Doubt](err); ok {
			err = l.settle(doubt)
		}
		if err == nil {
			l.DB.Breaker().Record(nil) // whatever the probe says on a busy machine
			l.announce(book)
			l.deliver(batch)
			return attempt == 1
		}

		fault, isFault := errors.AsType[*store.Fault](err)
		spent := attempt == maxAttempts || time.Now().After(deadline)
		timedOut := isFault && fault.Kind == store.LockTimeout
		if timedOut {
			l.meter.count(func(s *Stats) { s.LockTimeouts++ })
			l.waryUntil.Store(time.Now().Add(waryFor).UnixNano())
		}
		switch {
		case shop.CodeOf(err) == shop.CodeOutcomeUnknown:
			fail(batch, err)
		case !isFault || fault.Kind == store.BadData:
			l.split(batch, awaited, err)
		case timedOut && awaited != nil:
			for _, j := range batch {
				j.blockedBy = awaited
				l.setAside(j)
			}
		case spent || fault.Kind == store.DiskFull:
			l.Log.Error("batch failed", "commands", len(batch), "attempts", attempt, "error", err, "trace_ids", traceIDs(batch))
			l.meter.count(func(s *Stats) { s.FailedBatches++ })
			fail(batch, Refusal(fault))
		default:
			l.Log.Debug("batch retried", "commands", len(batch), "error", err)
			pause(attempt)
			continue
		}
		return false
	}
}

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
