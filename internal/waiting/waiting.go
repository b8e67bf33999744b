// Package waiting owns a node's copies of the waiting rooms, from which it tells
// a crowd where each of them stands. Joining and admitting are commands in package shop.
package waiting

import (
	"context"
	"sync"
	"time"

	"doorbuster/internal/cache"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

const (
	fresh       = 200 * time.Millisecond // after this, an ask starts a new reading
	stale       = time.Second            // after this, it also waits a little for that reading
	rest        = 10 * time.Millisecond  // between the starts of two readings
	readTimeout = 8 * time.Second
	readStep    = 10_000 // tickets in one query
	maxMirrors  = 64     // that a node follows at once
)

// Rooms are one shop's waiting rooms on one node.
type Rooms struct {
	db      *store.DB
	admit   func(ctx context.Context, sale shop.ID) error
	mirrors *cache.Cache[shop.ID, *mirror]
}

// New follows no room until it is asked about one. admit runs [shop.Admit], for a room that is due to open.
func New(db *store.DB, admit func(ctx context.Context, sale shop.ID) error) *Rooms {
	return &Rooms{db: db, admit: admit, mirrors: cache.New[shop.ID](cache.Options[*mirror]{Entries: maxMirrors, Idle: 10 * time.Minute})}
}

// Standing says where a buyer is in a sale's queue.
func (r *Rooms) Standing(ctx context.Context, sale shop.ID, buyer shop.Buyer) (shop.Standing, error) {
	known, ok := r.mirrors.GetIfPresent(sale)
	if !ok {
		room, err := r.db.Room(ctx, sale)
		if err != nil {
			return shop.Standing{}, err
		}
		known, _ = r.mirrors.SetIfAbsent(sale, &mirror{rooms: r, sale: sale, room: room, stubs: map[ticketKey]shop.Stub{}})
	}
	return known.standing(ctx, buyer.TicketKeys(sale))
}

// A mirror is a node's copy of one sale's queue. However many shoppers ask, at
// most one reading of the database is under way, and it fetches only what changed.
type mirror struct {
	rooms *Rooms
	sale  shop.ID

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

// standing answers from memory. It waits for a reading only where memory may be
// wrong in a way that matters: the shopper may just have joined through another node.
func (m *mirror) standing(ctx context.Context, keys []shop.Digest) (shop.Standing, error) {
	now := time.Now()
	room, stub, age := m.recall(keys, now)
	switch {
	case !room.Holds(stub, now) || room.DueToOpen(now):
		if err := m.refresh().wait(ctx, readTimeout); err != nil {
			return shop.Standing{}, err
		}
		room, stub, _ = m.recall(keys, now)
	case age > stale:
		_ = m.refresh().wait(ctx, fresh) // with the database away, an old answer beats none
		room, stub, _ = m.recall(keys, now)
	case age > fresh:
		m.refresh()
	}
	switch {
	case room.Rules.WaitingRoom == nil:
		return shop.Standing{}, shop.NoRoom(m.sale)
	case stub.Number == 0:
		return shop.Standing{}, shop.Refuse(shop.CodeNotFound, "you have no place in this queue; join it first")
	}
	return room.Standing(stub, now), nil
}

func (m *mirror) recall(keys []shop.Digest, now time.Time) (room *shop.Room, stub shop.Stub, age time.Duration) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	stubs := make([]shop.Stub, 0, 2)
	for _, key := range keys {
		stubs = append(stubs, m.stubs[keyOf(key)])
	}
	return m.room, stubs[m.room.Best(stubs, now)], now.Sub(m.readAt)
}

// refresh returns a reading that has not begun yet.
func (m *mirror) refresh() *reading {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.next == nil {
		next := &reading{done: make(chan struct{})}
		m.next = next
		go func() {
			m.reading.Lock()
			defer m.reading.Unlock()
			m.mu.Lock()
			m.next = nil
			m.mu.Unlock()
			began := time.Now()
			next.err = m.read(began)
			close(next.done)
			time.Sleep(rest - time.Since(began))
		}()
	}
	return m.next
}

func (m *mirror) read(began time.Time) error {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	room, err := m.rooms.db.Room(ctx, m.sale)
	if err == nil && room.DueToOpen(began) && room.Rules.WaitingRoom != nil {
		if err = m.rooms.admit(ctx, m.sale); err == nil {
			room, err = m.rooms.db.Room(ctx, m.sale)
		}
	}
	for more := err == nil && m.change < room.Changes; more; {
		var changed []*shop.Ticket
		changed, err = m.rooms.db.Tickets(ctx, m.sale, m.change, readStep)
		m.mu.Lock()
		for _, ticket := range changed {
			m.stubs[keyOf(ticket.Key)], m.change = ticket.Stub, ticket.Change
		}
		m.mu.Unlock()
		more = err == nil && len(changed) == readStep
	}
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.room, m.readAt = room, began
	return nil
}
