// Package cache owns the bounded caches in a process's memory.
//
// It puts types on one untyped instance of otter. Each typed instance is a
// megabyte of code, compiled again in every package that can reach it.
package cache

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/maypok86/otter/v2/stats"
)

// ErrNotFound, from a load, also drops the entry that was being refreshed.
var ErrNotFound error = otter.ErrNotFound

// loadTimeout bounds a load. Others may be waiting for it, so it does not stop when the first caller leaves.
const loadTimeout = 5 * time.Second

// Options bound a cache, either by Entries or by Bytes and Size.
type Options[V any] struct {
	Entries int
	Bytes   uint64
	Size    func(V) int

	Life    time.Duration // of an entry since it was written; zero for no limit
	Idle    time.Duration // instead of Life: since it was last used
	Refresh time.Duration // after which Get also loads an entry again, in the background
}

// A Cache keeps the entries that are most in demand.
type Cache[K comparable, V any] struct{ entries entries }

// entries hides otter's types from the packages that hold a Cache.
type entries interface {
	GetIfPresent(key any) (any, bool)
	Set(key, value any) (any, bool)
	SetIfAbsent(key, value any) (any, bool)
	Invalidate(key any) (any, bool)
	Stats() stats.Stats
	load(ctx context.Context, key any, load func(context.Context) (any, error)) (any, error)
}

// New returns an empty Cache.
func New[K comparable, V any](o Options[V]) *Cache[K, V] {
	untyped := Options[any]{Entries: o.Entries, Bytes: o.Bytes, Life: o.Life, Idle: o.Idle, Refresh: o.Refresh}
	if o.Size != nil {
		untyped.Size = func(value any) int { return o.Size(value.(V)) }
	}
	return &Cache[K, V]{newEntries(untyped)}
}

// Get returns an entry, and loads it if need be: once, however many ask. An error is not kept.
func (c *Cache[K, V]) Get(ctx context.Context, key K, load func(context.Context, K) (V, error)) (V, error) {
	found, err := c.entries.load(ctx, key, func(ctx context.Context) (any, error) { return load(ctx, key) })
	value, _ := found.(V)
	return value, err
}

// GetIfPresent returns an entry, if there is one.
func (c *Cache[K, V]) GetIfPresent(key K) (V, bool) {
	found, ok := c.entries.GetIfPresent(key)
	value, _ := found.(V)
	return value, ok
}

// Set adds or replaces an entry.
func (c *Cache[K, V]) Set(key K, value V) { c.entries.Set(key, value) }

// SetIfAbsent returns the entry, which is value if it reports having added that.
func (c *Cache[K, V]) SetIfAbsent(key K, value V) (V, bool) {
	kept, added := c.entries.SetIfAbsent(key, value)
	return kept.(V), added
}

// Invalidate drops an entry.
func (c *Cache[K, V]) Invalidate(key K) { c.entries.Invalidate(key) }

// A Counter is a Cache of any kind, for the metrics.
type Counter interface {
	Lookups() (hits, misses uint64)
}

// Lookups counts those that found an entry, and those that did not.
func (c *Cache[K, V]) Lookups() (hits, misses uint64) {
	counts := c.entries.Stats()
	return counts.Hits, counts.Misses
}

type otterEntries struct{ *otter.Cache[any, any] }

//go:noinline
func newEntries(o Options[any]) entries {
	options := &otter.Options[any, any]{MaximumSize: o.Entries, MaximumWeight: o.Bytes, Logger: &otter.NoopLogger{}, StatsRecorder: stats.NewCounter()}
	if o.Size != nil {
		options.Weigher = func(_, value any) uint32 { return uint32(o.Size(value)) }
	}
	switch {
	case o.Life > 0:
		options.ExpiryCalculator = otter.ExpiryWriting[any, any](o.Life)
	case o.Idle > 0:
		options.ExpiryCalculator = otter.ExpiryAccessing[any, any](o.Idle)
	}
	if o.Refresh > 0 {
		options.RefreshCalculator = otter.RefreshWriting[any, any](o.Refresh)
	}
	return otterEntries{otter.Must(options)}
}

func (e otterEntries) load(ctx context.Context, key any, load func(context.Context) (any, error)) (any, error) {
	return e.Get(ctx, key, otter.LoaderFunc[any, any](func(ctx context.Context, _ any) (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		return load(ctx)
	}))
}
