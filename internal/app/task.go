package app

import (
	"context"

	"doorbuster/internal/commit"
	"doorbuster/internal/paging"
	"doorbuster/internal/shop"
	"doorbuster/internal/task"
)

// work does the tasks of one kind in the background, until ctx ends. Like
// every, it is called from StartUpkeep. A task whose kind has no worker on any
// node waits for one.
func (a *App) work(ctx context.Context, worker task.Worker) {
	a.background.Go(func() { task.Runner{DB: a.db, Lane: a.tasks, Log: a.log}.Run(ctx, worker) })
}

// schedule saves a task on its own. A task that follows from a change belongs
// in that change's command, or a crash between the two would lose it.
func (a *App) schedule(ctx context.Context, t shop.Task) error {
	_, err := commit.Run(ctx, a.tasks, shop.Schedule{Task: t})
	return err
}

// Attention returns a page of what needs the operator's attention, newest first.
func (a *App) Attention(ctx context.Context, after string, limit int) (Page[*shop.Attention], error) {
	return paging.ByID(after, limit, func(item *shop.Attention) shop.ID { return item.ID }, func(after shop.ID, limit int) ([]*shop.Attention, error) {
		return a.db.Attention(ctx, after, limit)
	})
}

// RetryAttention takes a task off the list, and starts it afresh.
func (a *App) RetryAttention(ctx context.Context, r *Request, id shop.ID) (shop.Attention, error) {
	return run(ctx, a.tasks, r, "resolve attention", shop.ResolveAttention{ID: id, Retry: true})
}

// DismissAttention takes a task or a notice off the list for good.
func (a *App) DismissAttention(ctx context.Context, r *Request, id shop.ID) (shop.Attention, error) {
	return run(ctx, a.tasks, r, "resolve attention", shop.ResolveAttention{ID: id})
}
