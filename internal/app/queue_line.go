package app

import (
	"context"
	"sync"
	"time"

	"doorbuster/internal/cache"
	"doorbuster/internal/shop"
)

const (
	lineFresh   = 200 * time.Millisecond // after this, an ask starts a new reading
	lineStale   = time.Second            // after this, it also waits a little for that reading
	lineRest    = 10 * time.Millisecond  // between the starts of two readings
	lineTimeout = 8 * time.Second
	lineStep    = 10_000 // tickets in one query
	maxLines    = 64     // that a node follows at once
)

// A line is a node's copy of one sale's queue. However many shoppers ask, at
// most one reading of the database is under way, and it fetches only what changed.
type line struct {
	app  *App
	sale shop.ID

	mu     sync.RWMutex
	room   *shop.Room
	stubs  map[ticketKey]shop.Stub
	readAt time.Time // when the reading that gave room began
	next   *reading  // has not begun, so it will see all that has been committed by now

	reading sync.Mutex // held by the reading that is under way
	change  int64      // the last that stubs has
}

// A ticketKey is a digest that a map can hold without a pointer.
type ticketKey [16]byte

func keyOf(digest shop.Digest) (key ticketKey) {
	copy(key[:], digest)
	return key
}

type reading struct {
	done chan struct{}
	err  error
}

func (r *reading) wait(ctx context.Context, patience time.Duration) error {
	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(patience):
		return shop.Refuse(shop.CodeUnavailable, "the queue cannot be read just now; try again in a moment")
	}
}

func newLines() *cache.Cache[shop.ID, *line] {
	return cache.New[shop.ID](cache.Options[*line]{Entries: maxLines, Idle: 10 * time.Minute})
}

func (a *App) line(ctx context.Context, sale shop.ID) (*line, error) {
	if known, ok := a.lines.GetIfPresent(sale); ok {
		return known, nil
	}
	room, err := a.db.Room(ctx, sale)
	if err != nil {
		return nil, err
	}
	known, _ := a.lines.SetIfAbsent(sale, &line{app: a, sale: sale, room: room, stubs: map[ticketKey]shop.Stub{}})
	return known, nil
}

// standing answers from memory. It waits for a reading only where memory may be
// wrong in a way that matters: the shopper may just have joined through another node.
func (l *line) standing(ctx context.Context, keys []shop.Digest) (shop.Standing, error) {
	now := time.Now()
	room, stub, age := l.recall(keys, now)
	switch {
	case !room.Holds(stub, now) || room.DueToOpen(now):
		if err := l.refresh().wait(ctx, lineTimeout); err != nil {
			return shop.Standing{}, err
		}
		room, stub, _ = l.recall(keys, now)
	case age > lineStale:
		_ = l.refresh().wait(ctx, lineFresh) // with the database away, an old answer beats none
		room, stub, _ = l.recall(keys, now)
	case age > lineFresh:
		l.refresh()
	}
	switch {
	case room.Rules.WaitingRoom == nil:
		return shop.Standing{}, shop.NoRoom(l.sale)
	case stub.Number == 0:
		return shop.Standing{}, shop.Refuse(shop.CodeNotFound, "you have no place in this queue; join it first")
	}
	return room.Standing(stub, now), nil
}

func (l *line) recall(keys []shop.Digest, now time.Time) (room *shop.Room, stub shop.Stub, age time.Duration) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	stubs := make([]shop.Stub, 0, 2)
	for _, key := range keys {
		stubs = append(stubs, l.stubs[keyOf(key)])
	}
	return l.room, stubs[l.room.Best(stubs, now)], now.Sub(l.readAt)
}

// refresh returns a reading that has not begun yet.
func (l *line) refresh() *reading {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.next == nil {
		next := &reading{done: make(chan struct{})}
		l.next = next
		go func() {
			l.reading.Lock()
			defer l.reading.Unlock()
			l.mu.Lock()
			l.next = nil
			l.mu.Unlock()
			began := time.Now()
			next.err = l.read(began)
			close(next.done)
			time.Sleep(lineRest - time.Since(began))
		}()
	}
	return l.next
}

func (l *line) read(began time.Time) error {
	ctx, cancel := context.WithTimeout(context.Background(), lineTimeout)
	defer cancel()
	room, err := l.app.db.Room(ctx, l.sale)
	if err == nil && room.DueToOpen(began) && room.Rules.WaitingRoom != nil {
		if err = l.app.admit(ctx, l.sale); err == nil {
			room, err = l.app.db.Room(ctx, l.sale)
		}
	}
	for more := err == nil && l.change < room.Changes; more; {
		var changed []*shop.Ticket
		changed, err = l.app.db.Tickets(ctx, l.sale, l.change, lineStep)
		l.mu.Lock()
		for _, ticket := range changed {
			l.stubs[keyOf(ticket.Key)], l.change = ticket.Stub, ticket.Change
		}
		l.mu.Unlock()
		more = err == nil && len(changed) == lineStep
	}
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.room, l.readAt = room, began
	return nil
}
