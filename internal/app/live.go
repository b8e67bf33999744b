package app

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"doorbuster/internal/guard"
	"doorbuster/internal/shop"
)

const (
	pulseEvery  = 2 * time.Second
	idlePulse   = 10 * time.Second // a node with nothing new to say still says so this often
	silentAfter = 25 * time.Second
	liveWindow  = 5 * time.Minute
	salesInView = 20 // the newest, among which the live view finds its sale
)

// A Live is the shop at this moment, across all its nodes.
type Live struct {
	Scene
	shop.Figures
	Nodes   []*shop.Pulse // the latest of each node that has been heard from
	History []Moment
}

// A Moment is one point of the live view's charts.
type Moment struct {
	At time.Time
	shop.Figures
}

// A Scene is what the database says of a sale and of the day.
type Scene struct {
	Sale     *shop.Sale // nil if the shop has none
	Variants []*shop.Variant
	Queue    QueueReport
	Today    shop.Takings
}

// SaleInView returns the newest sale that is running, or else the next, or else the newest, or nil.
func SaleInView(newestFirst []*shop.Sale, now time.Time) (chosen *shop.Sale) {
	for _, sale := range newestFirst {
		switch open := now.Before(sale.EndsAt); {
		case open && !now.Before(sale.StartsAt):
			return sale
		case chosen == nil, open && (!now.Before(chosen.EndsAt) || sale.StartsAt.Before(chosen.StartsAt)):
			chosen = sale
		}
	}
	return chosen
}

func (a *App) scene(ctx context.Context, sale *shop.Sale) (scene Scene, err error) {
	now := time.Now().In(a.profile().Brand.Location())
	scene.Sale = sale
	scene.Today, err = a.db.Takings(ctx, time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location()))
	if err != nil || sale == nil {
		return scene, err
	}
	skus := make([]shop.SKU, len(sale.Items))
	for i, item := range sale.Items {
		skus[i] = item.SKU
	}
	if scene.Variants, err = a.StockOf(ctx, skus...); err == nil && sale.WaitingRoom != nil {
		scene.Queue, err = a.QueueReport(ctx, sale.ID)
	}
	return scene, err
}

// fill sets the figures that are the whole shop's.
func (s Scene) fill(figures *shop.Figures) {
	figures.Taken, figures.Waiting, figures.Stock = s.Today.Taken, s.Queue.Waiting, shop.Stock{}
	for _, variant := range s.Variants {
		figures.Stock.Available += variant.Available
		figures.Stock.Held += variant.Held
		figures.Stock.Sold += variant.Sold
	}
}

// Live returns the shop as it is now. It reads no order.
func (a *App) Live(ctx context.Context) (live Live, err error) {
	now := time.Now()
	sales, err := a.db.Sales(ctx, 0, salesInView)
	if err != nil {
		return live, err
	}
	if live.Scene, err = a.scene(ctx, SaleInView(sales, now)); err != nil {
		return live, err
	}
	pulses, err := a.db.Pulses(ctx, now.Add(-liveWindow-silentAfter))
	latest := map[shop.ID]*shop.Pulse{}
	for at := now.Add(-liveWindow); !at.After(now); at = at.Add(pulseEvery) {
		for ; len(pulses) > 0 && !pulses[0].At.After(at); pulses = pulses[1:] {
			latest[pulses[0].Node] = pulses[0]
		}
		maps.DeleteFunc(latest, func(_ shop.ID, p *shop.Pulse) bool { return at.Sub(p.At) > silentAfter })
		live.Nodes = slices.SortedFunc(maps.Values(latest), func(a, b *shop.Pulse) int { return cmp.Compare(a.ID, b.ID) })
		live.Figures = together(live.Nodes, at)
		live.History = append(live.History, Moment{At: at, Figures: live.Figures})
	}
	slices.SortFunc(live.Nodes, func(a, b *shop.Pulse) int { return cmp.Compare(a.Node, b.Node) })
	live.fill(&live.Figures)
	return live, err
}

// together adds up the nodes' own figures, and takes the shop's from the last of them.
func together(pulses []*shop.Pulse, at time.Time) (all shop.Figures) {
	for _, p := range pulses {
		all.Taken, all.Stock, all.Waiting = p.Taken, p.Stock, p.Waiting
		if at.Sub(p.At) < 3*pulseEvery { // a busy node is never quiet for longer, so this one is idle or gone
			all.OrdersPerSecond += p.OrdersPerSecond
			all.Queued += p.Queued
			all.P99Millis = max(all.P99Millis, p.P99Millis)
		}
	}
	return all
}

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
	for _, lane := range a.LaneStats() {
		pulse.Queued += lane.Queued
	}
	for _, breaker := range a.Breakers() {
		if breaker.State != guard.Closed {
			pulse.Failing = append(pulse.Failing, shop.Failing{Name: breaker.Name, Cause: breaker.Cause})
		}
	}

	if version := a.profile().CatalogVersion; version != h.version {
		if h.sales, err = a.db.Sales(ctx, 0, salesInView); err != nil {
			return err
		}
		h.version = version
	}
	scene, err := a.scene(ctx, SaleInView(h.sales, now))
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
