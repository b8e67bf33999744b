package guard

import (
	"log/slog"
	"maps"
	"slices"
	"sync"

	"doorbuster/internal/shop"
)

// Breakers are all the breakers of one shop on one node.
type Breakers struct {
	log *slog.Logger

	mu     sync.Mutex
	byName map[string]*Breaker
	orders shop.BreakerOrders
}

// NewBreakers returns an empty set, which logs each change of its breakers.
func NewBreakers(log *slog.Logger) *Breakers {
	return &Breakers{log: log, byName: map[string]*Breaker{}}
}

// For returns a dependency's breaker, making it if need be.
func (s *Breakers) For(d Dependency) *Breaker {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byName[d.Name] == nil {
		s.byName[d.Name] = newBreaker(d, s.log)
		s.byName[d.Name].obey(s.orders[d.Name])
	}
	return s.byName[d.Name]
}

// Find returns nil if there is no breaker of that name.
func (s *Breakers) Find(name string) *Breaker {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byName[name]
}

// Remove forgets the breaker of a dependency that is gone.
func (s *Breakers) Remove(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.byName, name)
}

// Obey carries out those of the operator's orders that are new. It asks for
// them under its lock, so that an older set cannot overtake a newer.
func (s *Breakers) Obey(latest func() shop.BreakerOrders) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.orders = latest()
	for name, b := range s.byName {
		b.obey(s.orders[name])
	}
}

// All returns where each breaker stands, by name.
func (s *Breakers) All() (all []BreakerStatus) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.byName)) {
		all = append(all, s.byName[name].Status())
	}
	return all
}
