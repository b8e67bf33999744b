package main

import (
	"log/slog"
	"net/http"

	"doorbuster/internal/app"
	"doorbuster/internal/web"
	"doorbuster/internal/web/console"
)

// pages returns the handler of everything that is not the API: the storefront and the console.
func pages(shopApp *app.App, log *slog.Logger) http.Handler {
	return web.New(console.Mount(shopApp, log, console.Options{}))
}
