package api

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/rs/cors"
)

// An Origin is a site whose pages may call the API, or "*" for every site.
type Origin string

// UnmarshalText accepts an origin as people write it, and keeps it as browsers send it.
func (o *Origin) UnmarshalText(text []byte) error {
	origin := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(string(text))), "/")
	if origin == "*" {
		*o = "*"
		return nil
	}
	u, err := url.Parse(origin)
	if err != nil || u.Scheme == "" || u.Host == "" || origin != u.Scheme+"://"+u.Host || strings.Contains(strings.TrimPrefix(u.Host, "*."), "*") {
		return fmt.Errorf("%q is not an origin such as https://shop.example.com, https://*.example.com or *", text)
	}
	if port := u.Port(); (u.Scheme == "https" && port == "443") || (u.Scheme == "http" && port == "80") {
		origin = strings.TrimSuffix(origin, ":"+port)
	}
	*o = Origin(origin)
	return nil
}

// AllowOrigins lets pages from other sites call the API, and nothing else that
// next serves. They send a token of their own: cookies are never allowed.
func AllowOrigins(next http.Handler, origins []Origin) http.Handler {
	if len(origins) == 0 {
		return next
	}
	options := cors.Options{
		AllowedMethods: []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		AllowedHeaders: []string{"Authorization", "Content-Type", keyHeader, "If-None-Match", "Prefer", "Traceparent"},
		ExposedHeaders: []string{replayedHeader, "Retry-After", "ETag", "Location"},
		MaxAge:         7200, // seconds: the longest that Chromium remembers a preflight
	}
	for _, origin := range origins {
		options.AllowedOrigins = append(options.AllowedOrigins, string(origin))
	}
	shared := cors.New(options).Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, Prefix+"/") {
			shared.ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}
