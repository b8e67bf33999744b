package app

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"doorbuster/internal/auth"
	"doorbuster/internal/challenge"
	"doorbuster/internal/commit"
	"doorbuster/internal/payment"
	"doorbuster/internal/shop"
)

const (
	admitEvery = 200 * time.Millisecond

	// ticketLifetime is how long after its end a sale can be extended with its queue intact.
	ticketLifetime = 24 * time.Hour
)

// ChallengeWidget returns what a page needs to show the shop's bot challenge, or nil if there is none.
func (a *App) ChallengeWidget() *challenge.Widget {
	if checker := a.challenger(); checker != nil {
		return &checker.Widget
	}
	return nil
}

// canChallenge refuses a waiting room that nobody could join.
func (a *App) canChallenge(room *shop.WaitingRoom) error {
	if room != nil && room.Challenge && a.challenger() == nil {
		return shop.Invalid("the shop has no challenge set up; see --challenge")
	}
	return nil
}

// JoinQueue gives the caller a place in a sale's queue, or returns the one that
// they have. answer is what the shop's challenge gave their browser, if anything.
func (a *App) JoinQueue(ctx context.Context, r *Request, sale shop.ID, answer string) (shop.Standing, error) {
	join := shop.JoinQueue{Sale: sale, Buyer: buyerOf(r.Caller), Seed: rand.Uint64()}
	if answer != "" {
		// An answer is good once, so a repeat is not checked: it only asks after the place.
		standing, err := run(ctx, a.queues, r, "join queue", join)
		if shop.CodeOf(err) != shop.CodeForbidden {
			return standing, err
		}
		if err := a.challenger().Verify(ctx, answer); err != nil {
			return shop.Standing{}, err
		}
		join.Human = true
	}
	return run(ctx, a.queues, r, "join queue", join)
}

// Standing says where the caller is in a sale's queue, from this node's memory.
func (a *App) Standing(ctx context.Context, caller auth.Caller, sale shop.ID) (shop.Standing, error) {
	return a.rooms.Standing(ctx, sale, buyerOf(caller))
}

// A QueueReport is a sale's queue as its operator sees it.
type QueueReport struct {
	Joined         int64           `json:"joined"`
	Admitted       int64           `json:"admitted"`
	Waiting        int64           `json:"waiting"`
	AdmitPerSecond float64         `json:"admit_per_second" doc:"In effect: the operator's rate, or the payment gateway's if that is lower."`
	Stopped        shop.QueueState `json:"stopped,omitzero" enum:"paused,all_held,sold_out" doc:"Why nobody is being admitted."`
}

// QueueReport says how many wait in a sale's queue.
func (a *App) QueueReport(ctx context.Context, sale shop.ID) (QueueReport, error) {
	room, err := a.db.Room(ctx, sale)
	if err != nil {
		return QueueReport{}, err
	}
	return QueueReport{
		Joined: room.Joined, Admitted: room.Admitted, Waiting: room.Joined - room.Admitted, AdmitPerSecond: room.Rate, Stopped: room.Stopped,
	}, nil
}

func (a *App) admitAll(ctx context.Context) error {
	now := time.Now()
	rooms, err := a.db.Rooms(ctx, now)
	for _, room := range rooms {
		if room.Rules.WaitingRoom != nil && !now.Before(room.Rules.StartsAt) {
			err = cmp.Or(err, a.admit(ctx, room.Sale))
		}
	}
	return err
}

// admit goes by the operator's lane, so that a flood of joiners cannot hold up those ahead of them.
func (a *App) admit(ctx context.Context, sale shop.ID) error {
	admit := shop.Admit{Sale: sale, Seed: rand.Uint64()}
	if slices.Contains(a.PaymentMethods(), shop.Stripe) {
		admit.MaxRate = payment.CallsPerSecond
	}
	_, err := commit.Run(ctx, a.inventory, admit)
	return err
}
