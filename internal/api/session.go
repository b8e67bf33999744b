package api

import (
	"context"
	"net/http"

	"doorbuster/internal/app"
)

func (s *server) sessionRoutes() {
	const tag = "Accounts"

	handle(s, endpoint{
		route: "POST /sessions", id: "create-session", tag: tag, who: anyone(), status: http.StatusCreated, hot: true,
		summary: "Get a shopper's token",
	}, func(context.Context, *app.Request, *body[struct{}]) (app.Session, error) {
		return s.app.NewGuest(), nil
	})
}
