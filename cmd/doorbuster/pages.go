package main

import (
	"log/slog"
	"net/http"

	"doorbuster/internal/api"
	"doorbuster/internal/app"
	"doorbuster/internal/web"
	"doorbuster/internal/web/console"
	"doorbuster/internal/web/storefront"
)

// pages returns the handler of everything that is not the API: the storefront and the console.
func pages(shopApp *app.App, log *slog.Logger, options console.Options) http.Handler {
	front := storefront.New(shopApp, log)
	return struct {
		http.Handler
		api.Refuser
		api.Exempter
	}{web.New(front.Mount, console.Mount(shopApp, log, options)), front, console.Staff{App: shopApp}}
}
