package app

import (
	"context"
	"sync/atomic"
	"time"

	"doorbuster/internal/shop"
)

const (
	pollEvery   = 400 * time.Millisecond
	pollTimeout = 2 * time.Second
)

// A profileWatch keeps this node's copy of the shop's profile.
type profileWatch struct {
	latest atomic.Pointer[shop.Profile]
	stop   context.CancelFunc
}

// Profile returns the settings and catalog version without I/O. An edit made
// through this node is in it before that edit is answered, and one made
// elsewhere within about half a second. It is shared, so do not change it; and
// it decides nothing: commands read [shop.Book.Settings].
func (a *App) Profile() *shop.Profile { return a.watch.latest.Load() }

// watchProfile reads the profile, and goes on doing so until Close.
func (a *App) watchProfile(ctx context.Context) error {
	first, err := a.db.Profile(ctx)
	if err != nil {
		return err
	}
	a.watch.advance(first)
	a.obeyBreakerOrders()
	ctx, a.watch.stop = context.WithCancel(context.WithoutCancel(ctx))
	a.every(ctx, pollEvery, "poll the profile", a.pollProfile)
	a.every(ctx, servicesEvery, "follow the console's accounts", a.followServices)
	a.every(ctx, primaryProbeEvery, "probe the primary", a.probePrimary)
	a.startThrottles(ctx)
	return nil
}

func (a *App) pollProfile(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	before := a.Profile()
	stored, err := a.db.Profile(ctx)
	if err != nil {
		return err
	}
	// Unless an edit came meanwhile the database is right, even if a restore has taken its version back.
	if !a.watch.latest.CompareAndSwap(before, stored) {
		a.watch.advance(stored)
	}
	a.obeyBreakerOrders()
	return nil
}

// advance takes a profile unless a later one is already known.
func (w *profileWatch) advance(profile *shop.Profile) {
	for {
		known := w.latest.Load()
		if known != nil && known.CatalogVersion >= profile.CatalogVersion || w.latest.CompareAndSwap(known, profile) {
			return
		}
	}
}

func (w *profileWatch) close() {
	if w.stop != nil {
		w.stop()
	}
}
