package app

import (
	"context"
	"slices"
	"time"

	"doorbuster/internal/guard"
	"doorbuster/internal/notify"
	"doorbuster/internal/shop"
)

// A primary that refuses connections has its breaker opened within a second, and a frozen one within 7.
const (
	primaryProbeEvery   = 200 * time.Millisecond
	primaryProbeTimeout = 2 * time.Second
)

func (a *App) probePrimary(ctx context.Context) error {
	ask, cancel := context.WithTimeout(ctx, primaryProbeTimeout)
	defer cancel()
	if err := a.db.Probe(ask); ctx.Err() == nil {
		a.db.Breaker().Record(err)
	}
	return nil // the breaker has logged it
}

// Breakers returns where this node's breakers stand, by name. It does no I/O.
func (a *App) Breakers() []guard.BreakerStatus { return a.breakers.All() }

// SetBreaker trips a breaker, which then stays open, or resets it: on this node
// before it returns, and on the others within a second.
func (a *App) SetBreaker(ctx context.Context, r *Request, name string, trip bool) (guard.BreakerStatus, error) {
	if err := a.needBreaker(ctx, name); err != nil {
		return guard.BreakerStatus{}, err
	}
	if _, err := run(ctx, a.upkeep, r, "set breaker", shop.SetBreaker{Name: name, Trip: trip}); err != nil {
		return guard.BreakerStatus{}, err
	}
	a.obeyBreakerOrders()
	if breaker := a.breakers.Find(name); breaker != nil {
		return breaker.Status(), nil
	}
	order := a.Profile().Breakers[name]
	elsewhere := guard.BreakerStatus{Name: name, State: guard.Closed, Tripped: order.Tripped, Since: order.At}
	if order.Tripped {
		elsewhere.State = guard.Open
	}
	return elsewhere, nil
}

// needBreaker refuses a name that no node is known to have. This one may deliver no webhooks.
func (a *App) needBreaker(ctx context.Context, name string) error {
	if a.breakers.Find(name) != nil || a.Profile().Breakers[name].Tripped {
		return nil
	}
	webhooks, err := a.db.Webhooks(ctx)
	if err != nil || slices.ContainsFunc(webhooks, func(w *shop.Webhook) bool { return notify.BreakerName(w.ID) == name }) {
		return err
	}
	return shop.Refuse(shop.CodeNotFound, "there is no breaker %.80q; GET /breakers lists them", name)
}

func (a *App) obeyBreakerOrders() {
	a.breakers.Obey(func() shop.BreakerOrders { return a.Profile().Breakers })
}
