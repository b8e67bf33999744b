package app

import (
	"context"
	"encoding/hex"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/maypok86/otter/v2"

	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

const (
	// A view that is in demand is made again in the background after viewRefresh,
	// and none is used for longer than viewExpiry: stock and sale prices change
	// without a new catalog version.
	viewRefresh = 250 * time.Millisecond
	viewExpiry  = 450 * time.Millisecond

	// While the database does not answer within spareAfter, the last view that was made stands in.
	spareAfter = 2 * time.Second
	spareLife  = 24 * time.Hour

	loadTimeout = 5 * time.Second
	entryBytes  = 2048 // at most, for a cache's key and bookkeeping
)

// A View is part of the catalog, ready to send. It is shared, so do not change it.
type View[T any] struct {
	Value T
	JSON  []byte
	ETag  string // a hash of the JSON, and so the same on every node

	missing error // instead of all those
}

// A viewKey names a view or a shelf. The version makes an edit leave every
// older entry behind, so nothing needs evicting and a slow load cannot put a stale one back.
type viewKey struct {
	version int64
	shop.ProductFilter
	handle shop.Handle
	after  string
	limit  int // zero for the one product that handle names
	plain  bool
}

// views caches one kind of view.
type views[T any] struct {
	cache  *otter.Cache[viewKey, *View[T]]
	spares *otter.Cache[viewKey, *View[T]]
	render func(context.Context, viewKey) (T, error)
}

func newViews[T any](maxBytes uint64, render func(context.Context, viewKey) (T, error)) *views[T] {
	weigh := func(_ viewKey, v *View[T]) uint32 { return uint32(entryBytes + 2*len(v.JSON)) }
	spares := otter.Must(&otter.Options[viewKey, *View[T]]{
		MaximumWeight: maxBytes, Weigher: weigh, ExpiryCalculator: otter.ExpiryWriting[viewKey, *View[T]](spareLife),
	})
	return &views[T]{render: render, spares: spares, cache: otter.Must(&otter.Options[viewKey, *View[T]]{
		MaximumWeight:     maxBytes,
		Weigher:           weigh,
		RefreshCalculator: otter.RefreshWriting[viewKey, *View[T]](viewRefresh),
		ExpiryCalculator:  otter.ExpiryWriting[viewKey, *View[T]](viewExpiry),
		Logger:            &otter.NoopLogger{},
	})}
}

func (v *views[T]) get(ctx context.Context, key viewKey) (*View[T], error) {
	view, err := v.cache.Get(ctx, key, v)
	if err != nil {
		return nil, err
	}
	return view, view.missing
}

// Load implements [otter.Loader].
func (v *views[T]) Load(ctx context.Context, key viewKey) (*View[T], error) {
	ctx, cancel := forSharedLoad(ctx)
	defer cancel()
	spareKey := key
	spareKey.plain = false // either version is better than none
	spare, hasSpare := v.spares.GetIfPresent(spareKey)
	if hasSpare {
		ctx, cancel = context.WithTimeout(ctx, spareAfter)
		defer cancel()
	}
	view, err := v.make(ctx, key)
	if _, down := errors.AsType[*store.Fault](err); down && hasSpare {
		return spare, nil
	}
	if err == nil && view.missing == nil {
		v.spares.Set(spareKey, view)
	}
	return view, err
}

func (v *views[T]) make(ctx context.Context, key viewKey) (*View[T], error) {
	value, err := v.render(ctx, key)
	if shop.CodeOf(err) == shop.CodeNotFound {
		return &View[T]{missing: err}, nil
	}
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(value)
	return &View[T]{Value: value, JSON: encoded, ETag: `"` + hex.EncodeToString([]byte(shop.DigestOf(string(encoded)))) + `"`}, err
}

// Reload implements [otter.Loader].
func (v *views[T]) Reload(ctx context.Context, key viewKey, _ *View[T]) (*View[T], error) {
	return v.Load(ctx, key)
}

// forSharedLoad returns the context of a load that others may be waiting for,
// which must not stop when the first caller leaves.
func forSharedLoad(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
}
