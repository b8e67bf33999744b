package api

import (
	"context"

	"doorbuster/internal/app"
	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
)

// A settingsEdit is checked as its Body. Only its RawBody tells an absent setting from a zero.
type settingsEdit struct {
	Body    shop.Policy
	RawBody []byte `contentType:"application/json"`
}

func (s *server) shopRoutes() {
	const tag = "Shop"

	handle(s, endpoint{
		route: "GET /settings", id: "get-settings", tag: tag, who: operators(auth.Read), summary: "Get the shop's settings",
	}, func(ctx context.Context, _ *app.Request, _ *struct{}) (shop.Settings, error) {
		return s.app.Settings(ctx)
	})

	handle(s, endpoint{
		route: "PATCH /settings", id: "edit-settings", tag: tag, who: operators(auth.Admin), hot: true,
		summary: "Change the shop's settings", detail: "An absent setting stays as it is. A list is replaced whole.",
	}, func(ctx context.Context, _ *app.Request, in *settingsEdit) (shop.Settings, error) {
		return s.app.EditSettings(ctx, in.RawBody)
	})

	handle(s, endpoint{
		route: "GET /audit", id: "audit", tag: tag, who: operators(auth.Admin),
		summary: "Check that every count and sum agrees",
		detail:  "Reads every order. For a shop that takes more than a minute, run doorbuster audit instead.",
	}, func(ctx context.Context, _ *app.Request, _ *struct{}) (app.Audit, error) {
		return s.app.Audit(ctx)
	})
}
