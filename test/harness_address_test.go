package test

import (
	"net/http"
	"net/netip"
	"sync/atomic"
)

// A frontProxy makes each request come from an address of its own, unless it
// names one, as if a crowd stood behind a proxy. So every test runs with the throttles on.
type frontProxy struct {
	*http.Transport
	sent atomic.Uint32
}

func (p *frontProxy) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Header.Get("X-Forwarded-For") == "" {
		n := p.sent.Add(1)
		r = r.Clone(r.Context())
		r.Header.Set("X-Forwarded-For", netip.AddrFrom4([4]byte{198, 18, byte(n >> 8), byte(n)}).String())
	}
	return p.Transport.RoundTrip(r)
}

// from sends an X-Forwarded-For.
func (r request) from(addresses string) request {
	r.forwardedFor = addresses
	return r
}
