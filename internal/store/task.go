package store

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"doorbuster/internal/shop"
)

var tasks = table[shop.ID, shop.Task]{
	name:    "tasks",
	columns: "id, kind, due_at, lease, attempts, created_at, order_id, subject, last_error, data",
	fields: func(t *shop.Task) []any {
		return []any{&t.ID, &t.Kind, millis{&t.Due}, &t.Lease, &t.Attempts, millis{&t.CreatedAt}, &t.Order, &t.Subject, &t.Error, &t.Data}
	},
	key: func(t *shop.Task) shop.ID { return t.ID },
}

var attention = table[shop.ID, shop.Attention]{
	name:    "attention",
	columns: "id, kind, can_retry, attempts, created_at, order_id, subject, message, data",
	fields: func(a *shop.Attention) []any {
		return []any{&a.ID, &a.Kind, &a.CanRetry, &a.Attempts, millis{&a.CreatedAt}, &a.Order, &a.Subject, &a.Message, &a.Data}
	},
	key: func(a *shop.Attention) shop.ID { return a.ID },
}

// DueTasks returns up to limit tasks of a kind that are due by now, longest
// overdue first, and when the next one is due if it came across it. It takes no
// lock, and reads no more than limit index entries however many tasks wait.
func (db *DB) DueTasks(ctx context.Context, kind shop.TaskKind, now time.Time, limit int) (due []shop.ID, next time.Time, err error) {
	const query = "SELECT id, due_at FROM tasks WHERE kind = ? ORDER BY due_at, id LIMIT ?"
	err = db.read(ctx, query, []any{kind, limit}, func(rows *sql.Rows) error {
		var id shop.ID
		var at time.Time
		err := rows.Scan(&id, millis{&at})
		if !at.After(now) {
			due = append(due, id)
		} else if next.IsZero() {
			next = at
		}
		return err
	})
	return due, next, err
}

// Attention returns up to limit items that need attention, newest first,
// starting after the given id if that is not zero.
func (db *DB) Attention(ctx context.Context, after shop.ID, limit int) ([]*shop.Attention, error) {
	return attention.find(ctx, db, "WHERE id < ? ORDER BY id DESC LIMIT ?", cmp.Or(after, math.MaxInt64), limit)
}

// DropTasks deletes the tasks made before a time whose kind begins with a
// prefix, whether they are waiting or need attention.
func (db *DB) DropTasks(ctx context.Context, prefix shop.TaskKind, before time.Time) error {
	const where = "kind >= ? AND kind < ? AND id < ?"
	if err := db.deleteWhere(ctx, "tasks", "id", where, prefix, prefix+"~", firstID(before)); err != nil {
		return err
	}
	return db.deleteWhere(ctx, "attention", "id", where, prefix, prefix+"~", firstID(before))
}

// bells wakes this process's workers, so that they need not wait for their next poll.
type bells struct {
	byKind sync.Map
	placed atomic.Int64 // orders, for the live view
}

// Bell returns the channel that receives after this process has committed a
// new task of a kind. It is for that kind's one worker.
func (db *DB) Bell(kind shop.TaskKind) <-chan struct{} {
	bell, _ := db.bells.byKind.LoadOrStore(kind, make(chan struct{}, 1))
	return bell.(chan struct{})
}

// ring tells of what a Book has just committed.
func (b *bells) ring(book *shop.Book) {
	b.placed.Add(book.Placed())
	added, _, _ := book.Tasks.Dirty()
	b.ringFor(added)
}

func (b *bells) ringFor(added []*shop.Task) {
	for _, task := range added {
		if bell, ok := b.byKind.Load(task.Kind); ok {
			select {
			case bell.(chan struct{}) <- struct{}{}:
			default:
			}
		}
	}
}
