package app

import (
	"context"
	"time"

	"doorbuster/internal/shop"
	"doorbuster/internal/unpaid"
)

// startUnpaidCounts keeps this node's counts in step with the others'. It has read theirs by the time it returns.
func (s *Selling) startUnpaidCounts(ctx context.Context) {
	_ = s.unpaid.Sync(ctx) // the job tries again, and logs what fails
	s.every(ctx, unpaid.SyncEvery, "share counts of unpaid orders", s.unpaid.Sync)
	s.every(ctx, time.Minute, "sweep counts of unpaid orders", func(context.Context) error {
		s.unpaid.Sweep(time.Now())
		return nil
	})
	s.background.Go(func() {
		<-ctx.Done()
		_ = s.unpaid.Sync(ctx) // saves the last orders for the next start; nothing is read any more
	})
}

// An orderCommand makes the command of a new order, given what counts its buyer's share.
type orderCommand func(shop.UnpaidShares) shop.Command[shop.Order]

// placeWithinShare places an order. If its buyer's share seems used up, it
// checks whether that is still so, and if not tries once more.
func (s *Selling) placeWithinShare(ctx context.Context, r *Request, name string, command orderCommand) (order *shop.Order, err error) {
	if r.Scope != "" {
		return s.runOrder(ctx, s.lanes.orders, r, name, command(nil))
	}
	for again := true; ; again = false {
		reservation := s.unpaid.Begin()
		order, err = s.runOrder(ctx, s.lanes.orders, r, name, command(reservation))
		reservation.End(err == nil && !r.Replayed || mayHaveRun(err))
		if !again || shop.CodeOf(err) != shop.CodeLimitReached {
			return order, err
		}
		if freed, _ := reservation.Recount(ctx); !freed { // if the orders cannot be read, the refusal stands
			return order, err
		}
		r.queued = nil // it has been told
	}
}

// mayHaveRun reports whether an error leaves it open that its command took effect.
func mayHaveRun(err error) bool {
	code := shop.CodeOf(err)
	return err != nil && (code == "" || code == shop.CodeOutcomeUnknown || code == shop.CodeUnavailable)
}
