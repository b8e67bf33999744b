package api

import (
	"context"
	"net/http"

	"doorbuster/internal/app"
	"doorbuster/internal/shop"
)

const accountsTag = "Accounts"

func (s *server) sessionRoutes() {
	handleRaw(s, endpoint{
		route: "POST /sessions", id: "create-session", tag: accountsTag, who: anyoneSigningIn(), status: http.StatusCreated, hot: true,
		summary: "Get a shopper's token",
		detail: "Send `{}` for a guest, `email` and `password` to sign in, or `customer_id` with an operator key. " +
			"Signing in with a guest's token moves that guest's cart and orders to the account, and ends the guest's token.",
	}, func(x *exchange, in *body[*app.Credentials]) (*reply[app.Session], error) {
		var credentials app.Credentials
		if in.Body != nil {
			credentials = *in.Body
		}
		secret, _ := bearerSecret(x.request)
		session, err := s.app.OpenSession(x.Context, &x.Request, secret, credentials)
		return &reply[app.Session]{Body: session}, err
	})

	handleRaw(s, endpoint{
		route: "DELETE /sessions/current", id: "end-session", tag: accountsTag, who: shoppers(), status: http.StatusNoContent,
		summary: "Sign out", detail: "Ends the token that it is sent with, on every node within a second.",
	}, func(x *exchange, _ *struct{}) (*struct{}, error) {
		return nil, s.app.SignOut(x.Context, &x.Request)
	})

	s.accountRoutes()
	s.accountMailRoutes()
}

func (s *server) accountRoutes() {
	handle(s, endpoint{
		route: "POST /accounts", id: "create-account", tag: accountsTag, who: anyone(), status: http.StatusCreated,
		summary: "Sign up", detail: "Sign in afterwards with POST /sessions.",
	}, func(ctx context.Context, r *app.Request, in *body[app.SignUp]) (shop.Account, error) {
		return s.app.CreateAccount(ctx, r, in.Body)
	})

	handle(s, endpoint{
		route: "GET /account", id: "get-account", tag: accountsTag, who: accountHolders(), summary: "Get your account",
	}, func(ctx context.Context, r *app.Request, _ *struct{}) (shop.Account, error) {
		return s.app.Account(ctx, r)
	})

	handle(s, endpoint{
		route: "PATCH /account", id: "edit-account", tag: accountsTag, who: accountHolders(), hot: true,
		summary: "Change your name or address",
	}, func(ctx context.Context, r *app.Request, in *body[shop.AccountEdit]) (shop.Account, error) {
		return s.app.EditAccount(ctx, r, in.Body)
	})

	handle(s, endpoint{
		route: "POST /account/password", id: "change-password", tag: accountsTag, who: accountHolders(),
		summary: "Change your password", detail: "Ends every other session of the account.",
	}, func(ctx context.Context, r *app.Request, in *body[app.PasswordChange]) (shop.Account, error) {
		return s.app.ChangePassword(ctx, r, in.Body)
	})
}
