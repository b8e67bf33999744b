package guard

import (
	"net/netip"
	"slices"
	"sync"
)

// connectionShare is far more than the browsers behind one carrier's address keep open.
const connectionShare = 4096

// openConnections counts them by address. Proxies and local networks speak for many, and are not counted.
type openConnections struct {
	trusted []Proxy

	mu     sync.Mutex
	counts map[Key]int
}

// admit counts a connection unless its address has its share. If so, release must follow, and may be repeated.
func (o *openConnections) admit(from netip.Addr) (release func(), admitted bool) {
	if IsLocal(from) || isTrusted(from, o.trusted) {
		return func() {}, true
	}
	key := KeyOf(from)
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.counts[key] >= connectionShare {
		return nil, false
	}
	o.counts[key]++
	return sync.OnceFunc(func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		if o.counts[key]--; o.counts[key] == 0 {
			delete(o.counts, key)
		}
	}), true
}

func isTrusted(address netip.Addr, trusted []Proxy) bool {
	return slices.ContainsFunc(trusted, func(p Proxy) bool { return netip.Prefix(p).Contains(address) })
}
