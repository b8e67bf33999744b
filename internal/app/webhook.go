package app

import (
	"context"
	"strconv"
	"time"

	"doorbuster/internal/commit"
	"doorbuster/internal/notify"
	"doorbuster/internal/paging"
	"doorbuster/internal/shop"
)

// maxReplay is how many bundles one request may queue.
const maxReplay = 10_000

// A NewWebhook is the only answer that shows a webhook's secret.
type NewWebhook struct {
	shop.Webhook
	Secret string `json:"secret" doc:"Verifies signatures, with any Standard Webhooks library. It is not shown again."`
}

// AddWebhook subscribes an endpoint to the events that happen from now on.
func (a *App) AddWebhook(ctx context.Context, r *Request, subscription shop.Subscription) (NewWebhook, error) {
	// Earlier events go to those who were subscribed then. Comparing times instead would depend on the nodes' clocks.
	if err := a.dispatch(ctx); err != nil {
		return NewWebhook{}, err
	}
	added, err := run(ctx, a.tasks, r, "add webhook", shop.AddWebhook{Subscription: subscription, Secret: notify.NewSecret()})
	if err != nil {
		return NewWebhook{}, err
	}
	stored, err := a.db.Webhook(ctx, added.ID) // a receipt does not have the secret
	if err != nil {
		return NewWebhook{}, err
	}
	return NewWebhook{Webhook: *stored, Secret: stored.Secret}, nil
}

// Webhooks returns every webhook, as one page.
func (a *App) Webhooks(ctx context.Context) (Page[*shop.Webhook], error) {
	found, err := a.db.Webhooks(ctx)
	return Page[*shop.Webhook]{Items: found}, err
}

// Webhook returns a webhook.
func (a *App) Webhook(ctx context.Context, id shop.ID) (*shop.Webhook, error) {
	return a.db.Webhook(ctx, id)
}

// RemoveWebhook ends a subscription, and forgets what it had not yet been sent.
func (a *App) RemoveWebhook(ctx context.Context, id shop.ID) (shop.Webhook, error) {
	webhook, err := commit.Run(ctx, a.tasks, shop.RemoveWebhook{ID: id})
	if err != nil {
		return shop.Webhook{}, err
	}
	if err := a.db.DropTasks(ctx, webhook.Kind(), time.Now().Add(time.Hour)); err != nil {
		a.log.Warn("a deleted webhook's tasks are left for pruning", "webhook", id, "error", err)
	}
	return webhook, nil
}

// Deliveries returns a page of a webhook's log, newest first.
func (a *App) Deliveries(ctx context.Context, id shop.ID, after string, limit int) (Page[*shop.Delivery], error) {
	return paging.ByID(after, limit, func(d *shop.Delivery) shop.ID { return d.ID }, func(after shop.ID, limit int) ([]*shop.Delivery, error) {
		if _, err := a.db.Webhook(ctx, id); err != nil {
			return nil, err
		}
		return a.db.Deliveries(ctx, id, after, limit)
	})
}

// Replay sends events to a webhook again, under their old ids.
func (a *App) Replay(ctx context.Context, r *Request, id shop.ID, replay shop.Replay) (shop.Replayed, error) {
	if (replay.Event == "") == replay.Since.IsZero() {
		return shop.Replayed{}, shop.Invalid("give either event or since")
	}
	webhook, err := a.db.Webhook(ctx, id)
	if err != nil {
		return shop.Replayed{}, err
	}
	command := shop.ReplayEvents{Webhook: id, Replay: replay}
	if replay.Event != "" {
		command.Tasks, err = a.replayOne(ctx, webhook, replay.Event)
	} else {
		command.Tasks, command.Next, err = a.replaySince(ctx, webhook, replay.Since)
	}
	if err != nil {
		return shop.Replayed{}, err
	}
	return run(ctx, a.tasks, r, "replay events", command)
}

func (a *App) replayOne(ctx context.Context, webhook *shop.Webhook, event string) ([]shop.Task, error) {
	id, err := shop.ParseEventID(event)
	if err != nil {
		return nil, err
	}
	bundles, err := a.db.Bundles(ctx, []shop.ID{id.Bundle})
	if err != nil {
		return nil, err
	}
	if bundle := bundles[id.Bundle]; bundle == nil || id.Index >= len(bundle.Events) {
		return nil, shop.Refuse(shop.CodeNotFound, "there is no event %s, or it is no longer kept", id)
	}
	task := webhook.Deliver(id.Bundle)
	task.Data = "[" + strconv.Itoa(id.Index) + "]"
	return []shop.Task{task}, nil
}

func (a *App) replaySince(ctx context.Context, webhook *shop.Webhook, since time.Time) (tasks []shop.Task, next *time.Time, err error) {
	bundles, next, err := a.db.BundlesSince(ctx, since, maxReplay)
	for _, bundle := range bundles {
		tasks = append(tasks, webhook.Deliver(bundle))
	}
	return tasks, next, err
}
