package app

import (
	"context"
	"errors"
	"maps"
	"sync"

	"doorbuster/internal/shop"
)

// Results that are not refusals.
const (
	resultOK       shop.Code = "ok"
	resultReplayed shop.Code = "replayed"
	resultInternal shop.Code = "internal"
)

// results counts this node's answers, for the metrics.
type results struct{ orders, deductions, problems tally }

// A tally counts by code.
type tally struct {
	mu     sync.Mutex
	counts map[shop.Code]uint64
}

func (t *tally) add(code shop.Code) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[shop.Code]uint64{}
	}
	t.counts[code]++
}

// count notes how a use case ended.
func (t *tally) count(r *Request, err error) {
	switch {
	case err == nil && r.Replayed:
		t.add(resultReplayed)
	case err == nil:
		t.add(resultOK)
	case Refusal(err) != nil:
		t.add(Refusal(err).Code)
	case errors.Is(err, context.Canceled):
		t.add(shop.CodeUnavailable)
	default:
		t.add(resultInternal)
	}
}

// read lists some codes even at zero: Prometheus sees no increase in a series that has only just appeared.
func (t *tally) read(always ...shop.Code) map[shop.Code]uint64 {
	counts := map[shop.Code]uint64{}
	for _, code := range always {
		counts[code] = 0
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.Copy(counts, t.counts)
	return counts
}

// CountProblem notes that a request was answered with an error.
func (a *App) CountProblem(code shop.Code) { a.results.problems.add(code) }
