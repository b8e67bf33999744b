package api

import (
	"io"
	"net/http"
	"net/netip"
	"strings"
	"sync"

	"doorbuster/internal/guard"
)

// A backend that calls with shoppers' tokens says whom each request is for, and proves with a key that it may.
const (
	clientHeader  = "Doorbuster-Client"
	voucherHeader = "Doorbuster-Key"
)

// A Refuser is a handler of pages that has its own page for a throttled request. Retry-After is already set.
type Refuser interface {
	Refuse(w http.ResponseWriter, r *http.Request, err error)
}

// An Exempter is a handler of pages that knows some of its visitors, and wants them let through.
type Exempter interface {
	Exempt(r *http.Request) bool
}

const throttledPage = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>One moment</title><h1>One moment</h1><p>A lot of requests have come from your network. Please wait a few seconds, then reload this page.</p></html>`

// throttle counts each request against its client's address, and puts that
// address in the context for the tighter throttles of the use cases.
func (s *server) throttle(next, pages http.Handler) http.Handler {
	var warning sync.Once
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.exempt(r) {
			next.ServeHTTP(w, r)
			return
		}
		client := s.clientOf(r)
		untrustedProxy := r.Header["X-Forwarded-For"] != nil && (client.IsPrivate() || client.IsLoopback()) && client == guard.ParseAddress(r.RemoteAddr)
		if untrustedProxy {
			s.app.SawProxy(client.String())
		}
		err := s.app.AdmitRequest(client)
		if exempter, ok := pages.(Exempter); err == nil || ok && exempter.Exempt(r) {
			inner := r.WithContext(guard.WithClient(r.Context(), client))
			next.ServeHTTP(w, inner)
			r.Pattern = inner.Pattern // for those further out, who name the request by it
			return
		}
		if untrustedProxy {
			warning.Do(func() {
				s.log.Warn("what looks like a proxy is being throttled as one client; if it is yours, name it in --trusted-proxy", "proxy", client)
			})
		}
		s.turnAway(w, r, pages, err)
	})
}

func (s *server) exempt(r *http.Request) bool {
	switch r.URL.Path {
	case "/healthz", "/readyz", Prefix + "/stripe/webhook":
		return true
	}
	secret, ok := bearerSecret(r)
	return ok && s.app.IsKey(r.Context(), secret)
}

func (s *server) clientOf(r *http.Request) netip.Addr {
	if said := r.Header[clientHeader]; said != nil && s.app.IsKey(r.Context(), r.Header.Get(voucherHeader)) {
		if client := guard.ParseAddress(said[0]); client.IsValid() {
			return client
		}
	}
	return guard.ClientAddress(r, s.app.TrustedProxies())
}

func (s *server) turnAway(w http.ResponseWriter, r *http.Request, pages http.Handler, err error) {
	if strings.HasPrefix(r.URL.Path, "/api/") {
		s.refuse(w, r, err)
		return
	}
	status := s.problem(w, r, err).Status
	if refuser, ok := pages.(Refuser); ok {
		refuser.Refuse(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, throttledPage) // fails only if the caller has gone
}
