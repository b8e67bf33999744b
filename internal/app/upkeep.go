package app

import (
	"cmp"
	"context"
	"time"

	"doorbuster/internal/commit"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

const (
	expireEvery = 250 * time.Millisecond
	expireStep  = 500 // holds in one batch: new orders wait for no more than that
	pruneEvery  = time.Minute

	// batchLifetime is far longer than a node goes on trying to settle a commit.
	batchLifetime = 24 * time.Hour
)

// StartUpkeep runs until Close the jobs that keep this node up to date and, if
// ofShop, those that some node has to do for the shop. Any number may do them at once.
func (a *App) StartUpkeep(ofShop bool) {
	ctx, stop := context.WithCancel(context.Background())
	a.stop = stop
	a.startPulse(ctx)
	a.every(ctx, revocationsEvery, "read revocations", a.sessions.poll)
	if !ofShop {
		return
	}
	a.every(ctx, expireEvery, "expire holds", a.expireHolds)
	a.every(ctx, pruneEvery, "prune", a.prune)
	a.every(ctx, pruneEvery, "forget idle guests", a.forgetIdleGuests)
	a.every(ctx, pruneEvery, "prune answers", a.pruneAnswers)
	a.startOutbox(ctx)
	a.startIdentity(ctx)
	a.workPayments(ctx)
	a.startQueues(ctx)
	a.startConsole(ctx)
	a.startBackups(ctx)
}

// every runs a job now, and again after each pause. It logs only the first of a run of failures.
func (a *App) every(ctx context.Context, pause time.Duration, name string, job func(context.Context) error) {
	a.background.Go(func() {
		for failing := false; ctx.Err() == nil; {
			err := job(ctx)
			if err != nil && !failing && ctx.Err() == nil {
				a.log.Warn("a background job failed, and will be tried again", "job", name, "error", err)
			}
			failing = err != nil
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
		}
	})
}

// expireHolds makes one pass over the holds that have ended. Each order is its
// own command, so one that cannot be expired keeps back no other.
func (a *App) expireHolds(ctx context.Context) (failure error) {
	now := time.Now()
	for after := (store.Hold{}); ; {
		due, err := a.db.DueHolds(ctx, now, after, expireStep)
		if err != nil {
			return err
		}
		pending := make([]*commit.Pending[shop.Order], len(due))
		for i, hold := range due {
			pending[i] = commit.Submit(ctx, a.upkeep, shop.ExpireOrder{OnOrder: shop.OnOrder{ID: hold.Order}})
		}
		for _, p := range pending {
			// wrong_state: it was paid or extended, or another node came first.
			if _, err := p.Wait(); shop.CodeOf(err) != shop.CodeWrongState {
				failure = cmp.Or(failure, err)
			}
		}
		if len(due) < expireStep {
			return failure
		}
		after = due[len(due)-1]
	}
}

func (a *App) prune(ctx context.Context) error {
	now := time.Now()
	return cmp.Or(
		a.db.PruneReceipts(ctx, now.Add(-shop.ReceiptLifetime)),
		a.db.PruneBatches(ctx, now.Add(-batchLifetime)),
		a.pruneWishlists(ctx),
	)
}
