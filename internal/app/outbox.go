package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"doorbuster/internal/shop"
)

const (
	// Each pass is one commit, however many orders came since the last.
	dispatchEvery = 200 * time.Millisecond
	dispatchStep  = 200 // bundles

	// Mail and the stream are set up by a node's flags. Nodes tell each other,
	// so that one started without them does not throw their events away.
	offerEvery    = time.Minute
	offerLifetime = time.Hour
	noticeEvery   = 2 * time.Second
)

// startOutbox runs everything that tells the outside world of events.
func (a *App) startOutbox(ctx context.Context) {
	a.every(ctx, offerEvery, "offer outlets", a.offerOutlets)
	if a.services.byFlag.mailer == nil {
		a.every(ctx, noticeEvery, "notice mail servers", a.noticeMailers)
	}
	a.every(ctx, dispatchEvery, "dispatch events", a.dispatch)
	a.every(ctx, pollEvery, "follow webhooks", (&webhookWorkers{app: a, stop: map[shop.ID]func(){}}).follow)
	a.workMail(ctx, orderMailKind, a.writeOrderMail)
	a.workStream(ctx)
}

// outlets returns the kinds of task that this node is set up for.
func (a *App) outlets() (kinds []shop.TaskKind) {
	if a.mailer() != nil {
		kinds = append(kinds, orderMailKind)
	}
	if a.redis != nil {
		kinds = append(kinds, streamKind)
	}
	return kinds
}

func (a *App) offerOutlets(context.Context) (err error) {
	for _, kind := range a.outlets() {
		err = cmp.Or(err, a.db.OfferOutlet(kind, time.Now()))
	}
	return err
}

// An audience is everyone who wants to hear of events.
type audience struct {
	webhooks []*shop.Webhook
	outlets  []shop.TaskKind
}

func (a *App) audience(ctx context.Context) (who audience, err error) {
	if who.webhooks, err = a.db.Webhooks(ctx); err != nil {
		return who, err
	}
	offered, err := a.db.Outlets(ctx, time.Now().Add(-offerLifetime))
	who.outlets = slices.Concat(offered, a.outlets())
	return who, err
}

// dispatch turns what is waiting in the outbox into tasks. A webhook gets one
// for each bundle, not for each event, so one that is down costs a sale little.
func (a *App) dispatch(ctx context.Context) error {
	for {
		ids, err := a.db.WaitingBundles(ctx, dispatchStep)
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := a.db.ReindexFrom(ctx, ids[0]); err != nil {
			return err
		}
		// Read after the bundles: whoever subscribed before an event is then certain to be seen.
		who, err := a.audience(ctx)
		if err != nil {
			return err
		}
		var bundles map[shop.ID]*shop.Bundle
		if len(who.webhooks)+len(who.outlets) > 0 {
			if bundles, err = a.db.Bundles(ctx, ids); err != nil {
				return err
			}
		}
		taken := 0
		err = a.db.Dispatch(ids, func(ours []shop.ID) (work []*shop.Task, keep, drop []shop.ID) {
			taken = len(ours)
			tasks, keep, drop := who.plan(ours, bundles)
			for _, t := range tasks {
				t.ID, t.CreatedAt, t.Due = a.newID(), time.Now(), time.Now()
				work = append(work, &t)
			}
			return work, keep, drop
		})
		if err != nil || len(ids) < dispatchStep || taken == 0 {
			return err
		}
	}
}

// plan returns the tasks for some bundles, and which bundles those will read.
func (who audience) plan(ids []shop.ID, bundles map[shop.ID]*shop.Bundle) (tasks []shop.Task, keep, drop []shop.ID) {
	var streamed []*shop.Bundle
	for _, id := range ids {
		bundle, wanted := bundles[id], false
		if bundle == nil {
			drop = append(drop, id)
			continue
		}
		for _, webhook := range who.webhooks {
			if slices.ContainsFunc(bundle.Events, webhook.Wants) {
				tasks, wanted = append(tasks, webhook.Deliver(id)), true
			}
		}
		if slices.Contains(who.outlets, orderMailKind) {
			tasks = append(tasks, orderMails(bundle)...)
		}
		if slices.Contains(who.outlets, streamKind) {
			streamed, wanted = append(streamed, bundle), true
		}
		if wanted {
			keep = append(keep, id)
		} else {
			drop = append(drop, id)
		}
	}
	return append(tasks, streamTasks(streamed)...), keep, drop
}

// announce returns a bundle's events at some indexes, with their orders.
func (a *App) announce(ctx context.Context, bundle *shop.Bundle, indexes []int) ([]shop.Announcement, error) {
	events := make([]shop.Event, len(indexes))
	for i, index := range indexes {
		events[i] = bundle.Events[index]
	}
	orders, err := a.db.OrdersOf(ctx, events)
	if err != nil {
		return nil, err
	}
	announcements := make([]shop.Announcement, len(indexes))
	for i, index := range indexes {
		announcements[i] = bundle.Announce(index, orders)
	}
	return announcements, nil
}
