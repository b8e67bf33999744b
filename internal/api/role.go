package api

import (
	"net/http"
	"slices"
	"strings"

	"doorbuster/internal/shop"
)

// A Role is a part of the shop that can have processes of its own.
type Role string

const (
	Catalog    Role = "catalog"
	Checkout   Role = "checkout"
	Console    Role = "console"
	Background Role = "background" // serves no route

	everyRole Role = ""
)

// Roles are the parts that a node runs. None means all.
type Roles []Role

// Has reports whether a node runs a part.
func (r Roles) Has(role Role) bool { return len(r) == 0 || slices.Contains(r, role) }

// Restrict refuses the requests that belong to other roles. It answers 503,
// not 404, which a client would take for news about its order.
func (r Roles) Restrict(next http.Handler) http.Handler {
	if len(r) == 0 {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if role := roleOf(request); role != everyRole && !r.Has(role) {
			writeProblem(w, request, shop.Refuse(shop.CodeUnavailable, "this node does not run the role %s, which that request needs", role))
			return
		}
		next.ServeHTTP(w, request)
	})
}

// roleOf goes by the first part of the path wherever it can, so that a proxy can route by the same rule.
func roleOf(r *http.Request) Role {
	path, inAPI := strings.CutPrefix(r.URL.Path, Prefix)
	first, rest, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	writes := r.Method != http.MethodGet && r.Method != http.MethodHead && r.Method != http.MethodOptions
	switch first {
	case "healthz", "readyz", "metrics", "breakers", "assets", "theme", "docs", "openapi.json", "openapi.yaml":
		return everyRole
	case "", "products", "categories", "search", "images":
		if !writes {
			return Catalog
		}
		if inAPI {
			return Console
		}
	case "console", "variants", "coupons", "coupon-batches", "webhooks", "settings", "switches", "attention", "audit":
		return Console
	case "sales":
		if inAPI && !strings.HasSuffix(rest, "/queue") {
			return Console
		}
	}
	return Checkout
}
