package guard

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// A Proxy is a range of addresses whose X-Forwarded-For is believed.
type Proxy netip.Prefix

// UnmarshalText reads a CIDR range, one address, or none, which covers no address.
func (p *Proxy) UnmarshalText(text []byte) error {
	written := strings.TrimSpace(string(text))
	if written == "none" {
		*p = Proxy{}
		return nil
	}
	prefix, err := netip.ParsePrefix(written)
	if address := ParseAddress(written); address.IsValid() {
		prefix, err = address.Prefix(address.BitLen())
	}
	if err != nil {
		return fmt.Errorf("%q is not an address or a range such as 10.0.0.0/8", text)
	}
	*p = Proxy(prefix)
	return nil
}

// ParseAddress reads an IP address, with or without a port. Anything else gives the invalid Addr.
func ParseAddress(text string) netip.Addr {
	text = strings.TrimSpace(text)
	if strings.Count(text, ":") == 1 || strings.Contains(text, "]:") {
		text = text[:strings.LastIndexByte(text, ':')]
	}
	address, _ := netip.ParseAddr(strings.Trim(text, "[]"))
	return address.Unmap().WithZone("")
}

// ClientAddress returns who sent a request. Each proxy appends its caller to
// X-Forwarded-For, so the list is read from its end, and only for as long as a trusted proxy wrote it.
func ClientAddress(r *http.Request, trusted []Proxy) netip.Addr {
	client := ParseAddress(r.RemoteAddr)
	for _, list := range slices.Backward(r.Header["X-Forwarded-For"]) {
		for list != "" {
			if !isTrusted(client, trusted) {
				return client
			}
			comma := strings.LastIndexByte(list, ',')
			caller := ParseAddress(list[comma+1:])
			if !caller.IsValid() {
				return client
			}
			client, list = caller, list[:max(comma, 0)]
		}
	}
	return client
}

// KeyOf counts an IPv6 address with the rest of its /64, all of which is one subscriber's.
func KeyOf(address netip.Addr) Key {
	key := Key(address.As16())
	if address.Is6() {
		clear(key[8:])
	}
	return key
}

// A clientContext is one allocation, where context.WithValue makes two.
type clientContext struct {
	context.Context
	address netip.Addr
	visitor Visitor
}

type clientKey struct{}

func (c *clientContext) Value(key any) any {
	if key == (clientKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// WithClient records the address, and the visitor there, for whom throttles count.
func WithClient(ctx context.Context, address netip.Addr, visitor Visitor) context.Context {
	return &clientContext{ctx, address, visitor}
}

// Client returns that address. A caller without one, such as an operator, is bound by no throttle.
func Client(ctx context.Context) (netip.Addr, bool) {
	if c, ok := ctx.Value(clientKey{}).(*clientContext); ok {
		return c.address, true
	}
	return netip.Addr{}, false
}

// VisitorOf is [Client] for the throttles that tell the visitors at one address apart.
func VisitorOf(ctx context.Context) (Visitor, bool) {
	if c, ok := ctx.Value(clientKey{}).(*clientContext); ok {
		return c.visitor, true
	}
	return Visitor{}, false
}
