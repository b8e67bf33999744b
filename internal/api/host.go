package api

import (
	"net"
	"net/http"
	"strings"
	"sync/atomic"

	"doorbuster/internal/shop"
)

// A Site is one of several shops in a process. Until it is given a handler, it answers that it is not open.
type Site struct {
	handler atomic.Pointer[http.Handler]
}

// Open sends the site's requests to a handler from now on.
func (s *Site) Open(handler http.Handler) { s.handler.Store(&handler) }

// HostName is the form in which hosts are compared: in lower case, with no port and no dot at the end.
func HostName(host string) string {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.ToLower(strings.TrimSuffix(strings.Trim(host, "[]"), "."))
}

// ByHost gives each request to the site of its HostName. Under any other name
// there are only the health checks of the process, which is ready once started reports so.
func ByHost(sites map[string]*Site, started func() bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site := sites[HostName(r.Host)]
		if site != nil {
			if handler := site.handler.Load(); handler != nil {
				(*handler).ServeHTTP(w, r)
				return
			}
		}
		switch probed := r.URL.Path == "/readyz"; {
		case r.URL.Path == "/healthz", site == nil && probed && started():
			healthy(w, r)
		case site != nil || probed:
			writeProblem(w, r, shop.Refuse(shop.CodeUnavailable, "the shop is not open yet; try again in a moment"))
		default:
			writeProblem(w, r, shop.Refuse(shop.CodeNotFound, "there is no shop at %.260q", r.Host))
		}
	})
}
