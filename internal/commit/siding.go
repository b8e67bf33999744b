package commit

import (
	"sync"
	"time"

	"doorbuster/internal/shop"
)

const asideFor = 1500 * time.Millisecond // no new wait for a locked row starts after this

// errBlocked is the result of a command that needs a row locked elsewhere.
var errBlocked = shop.Refuse(shop.CodeBusy, "something that this needs is locked by another process; try again in a moment")

// sidings are where commands wait for rows that are locked elsewhere, so that
// their lane need not. Each row has its own, which holds no other lock while it
// waits: buyers of a row that is merely busy never stand behind one that is stuck.
type sidings struct {
	mu      sync.Mutex
	waiting map[shop.LockedRow][]*job // has a key for as long as that row's siding runs
	bytes   int64
	running sync.WaitGroup
}

// setAside passes a job to the siding of the row that it is blocked by.
func (l *Lane) setAside(j *job) {
	s, row := &l.sidings, *j.blockedBy
	s.mu.Lock()
	defer s.mu.Unlock()

	queue, running := s.waiting[row]
	if (!running && len(s.waiting) >= l.Limits.Connections-1) || s.bytes+int64(j.size) > l.Limits.QueueBytes {
		j.answer(errBlocked)
		return
	}
	if j.setAsideAt.IsZero() {
		j.setAsideAt = time.Now()
	}
	s.waiting[row], s.bytes = append(queue, j), s.bytes+int64(j.size)
	if !running {
		s.running.Go(func() {
			for batch := l.gatherAside(row); len(batch) > 0; batch = l.gatherAside(row) {
				l.commit(batch, &row)
			}
		})
	}
}

// gatherAside takes a siding's next batch. When there is none, the siding ends.
func (l *Lane) gatherAside(row shop.LockedRow) (batch []*job) {
	s := &l.sidings
	s.mu.Lock()
	defer s.mu.Unlock()

	queue := s.waiting[row]
	for bytes := 0; len(queue) > 0 && len(batch) < l.Limits.Batch && bytes < l.Limits.BatchBytes; queue = queue[1:] {
		j := queue[0]
		s.bytes -= int64(j.size)
		switch {
		case j.ctx.Err() != nil:
			j.answer(j.ctx.Err())
		case time.Since(j.setAsideAt) > asideFor:
			j.answer(errBlocked)
		default:
			batch, bytes = append(batch, j), bytes+j.size
		}
	}
	if s.waiting[row] = queue; len(batch) == 0 {
		delete(s.waiting, row)
	}
	return batch
}

// drain refuses the jobs that wait behind the sidings' batches.
func (s *sidings) drain(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for row, queue := range s.waiting {
		fail(queue, err)
		s.waiting[row] = nil
	}
	s.bytes = 0
}
