package test

import (
	"crypto/rand"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

const (
	crowdBuyers = 32
	// crowdStock is more than a crowd can buy: it stops by itself after this many requests.
	crowdStock = 100_000
)

// A crowd orders single units without pause while a test does something to the shop. Each order has its own
// idempotency key, which is also its reference. A buyer who gets no answer leaves.
type crowd struct {
	buyers  sync.WaitGroup
	stopped atomic.Bool
	placed  atomic.Int64

	mu      sync.Mutex
	replies replies
}

func (s *testShop) startCrowd(sku string) *crowd {
	c := new(crowd)
	for range crowdBuyers {
		c.buyers.Go(func() { c.buy(s, sku) })
	}
	s.t.Cleanup(func() { c.stop() })
	return c
}

func (c *crowd) buy(s *testShop, sku string) {
	for range crowdStock / crowdBuyers {
		key := rand.Text()
		r := s.send(order(sku, 1).with("reference", key).keyed(key))
		c.mu.Lock()
		c.replies = append(c.replies, r)
		c.mu.Unlock()
		if r.outcome() == isCreated {
			c.placed.Add(1)
		}
		if r.err != nil || c.stopped.Load() {
			return
		}
	}
}

// awaitMore returns once n more orders have been placed.
func (c *crowd) awaitMore(t *testing.T, n int64) {
	t.Helper()
	target := c.placed.Load() + n
	eventually(t, "the crowd has placed more orders", func() bool { return c.placed.Load() >= target })
}

// stop returns what the buyers were told.
func (c *crowd) stop() replies {
	c.stopped.Store(true)
	c.buyers.Wait()
	return c.replies
}

// wantExactly checks that the shop has the acknowledged orders, each once, and no others.
func (s *testShop) wantExactly(t *testing.T, acknowledged replies) {
	t.Helper()
	var told, stored []string
	for _, r := range acknowledged {
		told = append(told, decode[Order](t, r).ID)
	}
	for _, o := range s.orders() {
		stored = append(stored, o.ID)
	}
	slices.Sort(told)
	slices.Sort(stored)
	if !slices.Equal(told, stored) {
		t.Errorf("the %d orders that buyers were told of are not the %d in the shop", len(told), len(stored))
	}
}
