package store

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	// maxBatchedKeys is the most that a read can name and still be batched. A larger one is a batch by itself.
	maxBatchedKeys = 256

	// After slowRead, the next batch no longer waits for a query, whose connection may be stuck.
	slowRead    = 100 * time.Millisecond
	readTimeout = time.Minute
)

// A readBatcher makes one query of all the reads by primary key that arrived
// during its last one. As in a lane there is no timer. A read never joins a
// query that has begun, so it sees every commit that was answered before it.
type readBatcher[K cmp.Ordered, V any] struct {
	db    *DB
	table table[K, V]

	mu      sync.Mutex
	next    *readBatch[K, V] // nil if nobody is waiting
	running bool
}

// A batcherKey is a table's name. Its types tell apart the documents, which share one table.
type batcherKey[K cmp.Ordered, V any] string

type readBatch[K cmp.Ordered, V any] struct {
	wanted map[K][]*readResult[V]
	err    error
	done   chan struct{}
}

// sharing says whether a caller's rows may also be given to others.
type sharing bool

const (
	ownRows    sharing = false
	sharedRows sharing = true // the caller changes none of them, so a hot row is decoded once for all such
)

// A readResult is one caller's rows.
type readResult[V any] struct {
	shared sharing
	rows   []*V
	err    error
}

// readBatched returns those of the rows that exist, in no order.
func (t table[K, V]) readBatched(ctx context.Context, db *DB, keys []K, shared sharing) ([]*V, error) {
	batcher, made := db.batchers.Load(batcherKey[K, V](t.name))
	if !made {
		batcher, _ = db.batchers.LoadOrStore(batcherKey[K, V](t.name), &readBatcher[K, V]{db: db, table: t})
	}
	result := &readResult[V]{shared: shared}
	batch := batcher.(*readBatcher[K, V]).join(keys, result)
	select {
	case <-batch.done:
		return result.rows, cmp.Or(batch.err, db.fault(result.err))
	case <-ctx.Done():
		return nil, db.fault(ctx.Err())
	}
}

func (b *readBatcher[K, V]) join(keys []K, result *readResult[V]) *readBatch[K, V] {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = &readBatch[K, V]{wanted: map[K][]*readResult[V]{}, done: make(chan struct{})}
	}
	for _, key := range keys {
		if waiting := b.next.wanted[key]; len(waiting) == 0 || waiting[len(waiting)-1] != result {
			b.next.wanted[key] = append(waiting, result)
		}
	}
	if !b.running {
		b.running = true
		go b.serve()
	}
	return b.next
}

// serve runs batches until none is waiting, or until one is so slow that another goroutine has taken over.
func (b *readBatcher[K, V]) serve() {
	for {
		// Go runs a goroutine that was just started ahead of those that are ready, which would give each read its own query.
		runtime.Gosched()
		b.mu.Lock()
		batch := b.next
		b.next, b.running = nil, batch != nil
		b.mu.Unlock()
		if batch == nil {
			return
		}
		takeOver := time.AfterFunc(slowRead, b.serve)
		batch.err = b.query(batch.wanted)
		close(batch.done)
		if !takeOver.Stop() {
			return
		}
	}
}

func (b *readBatcher[K, V]) query(wanted map[K][]*readResult[V]) error {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	s := b.table.selectIn(slices.Collect(maps.Keys(wanted)), nil)
	scan := func(rows *sql.Rows) error {
		// The key is the first column, so even a row that cannot be read has it, and fails only those who asked for it.
		common, err := b.table.scan(rows)
		waiting := wanted[b.table.key(common)]
		for _, result := range waiting {
			row := common
			if result.shared == ownRows && len(waiting) > 1 {
				row, err = b.table.scan(rows)
			}
			if result.rows = append(result.rows, row); err != nil {
				result.err = corrupt{err}
			}
		}
		return nil
	}
	return s.pieces(longList, func(_ int, keys []any) error {
		keys = padded(keys)
		return b.db.readFrom(ctx, b.db.frequent, s.text(len(keys)), keys, scan)
	})
}

// padded repeats a key until there is a power of two of them, so that queries come in few lengths.
func padded(keys []any) []any {
	length := 1 << bits.Len(uint(len(keys)-1))
	return slices.Concat(keys, slices.Repeat(keys[:1], length-len(keys)))
}
