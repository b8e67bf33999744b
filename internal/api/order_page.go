package api

import (
	_ "embed"
	"html/template"
	"net/http"

	"doorbuster/internal/app"
)

//go:embed order_page.html
var orderPageText string

// orderPageRoutes serves the page that a buyer's mail links to. The link is
// the only credential, so it must reach no cache, search engine or other site.
func (s *server) orderPageRoutes() {
	page := template.Must(template.New("").Parse(orderPageText))
	s.mux.HandleFunc("GET "+app.OrderPagePath+"{id}/{seal}", func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Type", "text/html; charset=utf-8")
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Robots-Tag", "noindex")
		header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")

		var shown struct {
			app.OrderView
			Problem *Problem
		}
		var err error
		if shown.OrderView, err = s.app.ViewOrder(r.Context(), r.PathValue("id"), r.PathValue("seal")); err != nil {
			shown.Problem = s.problem(w, r, err)
			w.WriteHeader(shown.Problem.Status)
		}
		_ = page.Execute(w, shown) // fails only if the reader has gone
	})
}
