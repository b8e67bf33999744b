package commit

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

// A Pending is a command that has been submitted.
type Pending[R any] struct {
	job     job
	command shop.Command[R]
	result  R
	queued  bool

	allowance Allowance // still to be charged
	changed   bool      // the Book, in the latest attempt
}

// Queued reports whether the command got a place in the lane. If not, Wait says why at once.
func (p *Pending[R]) Queued() bool { return p.queued }

// Wait returns the command's result. The lane's limits bound how long that takes.
func (p *Pending[R]) Wait() (result R, err error) {
	if _, err := p.Result(); err != nil {
		return result, err
	}
	return p.result, nil
}

// Result is Wait without a copy of the result.
func (p *Pending[R]) Result() (*R, error) {
	p.job.answered.Wait()
	if p.job.outcome != nil {
		return nil, p.job.outcome
	}
	if p.allowance != nil && p.changed {
		p.allowance.Charge(p.job.ctx, p.job.size)
		p.allowance = nil
	}
	return &p.result, nil
}

func (p *Pending[R]) needs(keys *shop.Keys) { p.command.Needs(keys) }

func (p *Pending[R]) apply(book *shop.Book) (err error) {
	if err = shop.RefuseIfClosed(book, p.command); err == nil {
		before := book.Changes()
		p.result, err = p.command.Apply(book)
		p.changed = book.Changes() != before
	}
	return err
}

// work is a Pending, whatever the type of its result.
type work interface {
	needs(keys *shop.Keys)
	apply(book *shop.Book) error
}

// A job is a command on its way through a lane.
type job struct {
	work
	ctx      context.Context
	size     int
	queuedAt time.Time

	logLine *store.LogLine // to save with the command's change; usually nil
	logged  bool           // in the latest attempt

	blockedBy *shop.LockedRow // if the latest attempt could not have a row that it needs
	blockedAt time.Time

	err      error // of the latest attempt
	outcome  error
	told     atomic.Bool
	answered sync.WaitGroup
}

// answer counts only the first time: in an outage, a job is answered before its batch ends.
func (j *job) answer(err error) {
	if j.told.CompareAndSwap(false, true) {
		j.outcome = err
		j.answered.Done()
	}
}
