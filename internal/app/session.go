package app

import (
	"context"
	"time"

	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
)

// A Session is a shopper's new token.
type Session struct {
	Token     string    `json:"token" doc:"Send it as Authorization: Bearer."`
	ExpiresAt time.Time `json:"expires_at"`
}

// NewGuest returns the token of a new guest. It touches no database.
func (a *App) NewGuest() Session {
	token := auth.NewToken(auth.GuestToken, time.Now())
	return Session{Token: a.sessions.signer.Sign(token), ExpiresAt: token.ExpiresAt}
}

// sessions recognises shoppers' tokens.
type sessions struct{ signer auth.Signer }

func (a *App) openSessions(ctx context.Context) (err error) {
	a.sessions = new(sessions)
	a.sessions.signer, err = a.db.Signer(ctx)
	return err
}

func (s *sessions) authenticate(_ context.Context, secret string) (auth.Caller, error) {
	token, ok := s.signer.Read(secret, time.Now())
	if !ok || token.Kind != auth.GuestToken {
		return auth.Caller{}, shop.Refuse(shop.CodeUnauthorized, "the token is unknown, has expired or has been signed out")
	}
	return auth.ShopperCaller(token.Guest()), nil
}
