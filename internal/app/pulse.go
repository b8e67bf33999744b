package app

import (
	"context"
	"os"
	"slices"
	"time"

	"doorbuster/internal/guard"
	"doorbuster/internal/shop"
)

// A heart writes this node's pulses.
type heart struct {
	app     *App
	last    shop.Pulse // that was written
	readAt  time.Time
	placed  int64
	sales   []*shop.Sale
	version int64 // of the catalog, when sales were read
}

// startPulse has this node appear in the live view.
func (a *App) startPulse(ctx context.Context) {
	host, _ := os.Hostname() // it is only a label
	h := &heart{app: a, last: shop.Pulse{Node: a.newID(), Host: host}, readAt: time.Now(), version: -1}
	a.every(ctx, pulseEvery, "write a pulse", h.beat)
}

func (h *heart) beat(ctx context.Context) (err error) {
	a, now, placed := h.app, time.Now(), h.app.db.Placed()
	pulse := shop.Pulse{ID: a.newID(), At: now, Node: h.last.Node, Host: h.last.Host}
	pulse.OrdersPerSecond = float64(placed-h.placed) / max(now.Sub(h.readAt), pulseEvery).Seconds()
	h.readAt, h.placed = now, placed
	pulse.P99Millis = a.orders.Stats().RecentP99.Seconds() * 1000
	for _, lane := range a.laneStats() {
		pulse.Queued += lane.Queued
	}
	for _, breaker := range a.Breakers() {
		if breaker.State != guard.Closed {
			pulse.Failing = append(pulse.Failing, shop.Failing{Name: breaker.Name, Cause: breaker.Cause})
		}
	}

	if version := a.Profile().CatalogVersion; version != h.version {
		if h.sales, err = a.db.Sales(ctx, 0, salesInView); err != nil {
			return err
		}
		h.version = version
	}
	scene, err := a.scene(ctx, saleInView(h.sales, now))
	if err != nil {
		return err
	}
	scene.fill(&pulse.Figures)
	if pulse.OrdersPerSecond == 0 && pulse.Figures == h.last.Figures && slices.Equal(pulse.Failing, h.last.Failing) && now.Sub(h.last.At) < idlePulse {
		return nil
	}
	h.last = pulse
	return a.db.AddPulse(&pulse)
}
