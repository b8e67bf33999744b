package app

import (
	"context"
	"time"

	"doorbuster/internal/auth"
	"doorbuster/internal/commit"
	"doorbuster/internal/shop"
)

// A Session is a shopper's new token.
type Session struct {
	Token     string            `json:"token" doc:"Send it as Authorization: Bearer."`
	ExpiresAt time.Time         `json:"expires_at"`
	Notices   []shop.CartNotice `json:"notices,omitempty" doc:"What of the guest's cart did not fit into the account's."`
}

// Credentials say whom a token is wanted for. Without any, it is for a new guest.
type Credentials struct {
	Email    *string          `json:"email,omitzero"`
	Password *string          `json:"password,omitzero"`
	Customer *shop.CustomerID `json:"customer_id,omitzero" doc:"Your own shop's name for a customer. Needs a key with the scope sell."`
}

// Authenticate returns whose a key or a token is.
func (i *Identity) Authenticate(ctx context.Context, secret string) (auth.Caller, error) {
	if auth.LooksLikeToken(secret) && !i.keys.Has(ctx, secret) { // the key in the configuration may look like anything
		return i.tokens.Authenticate(ctx, secret)
	}
	return i.keys.Authenticate(ctx, secret)
}

// NewGuest returns the token of a new guest. It touches no database.
func (i *Identity) NewGuest() Session { return i.session(auth.NewToken(auth.GuestToken, time.Now())) }

// GuestFor is NewGuest for a secret that a browser has made up. The same secret is the same guest.
func (i *Identity) GuestFor(secret string) Session {
	token := auth.NewToken(auth.GuestToken, time.Now())
	token.Seed = auth.Seed{}
	return i.session(token.For(secret))
}

func (i *Identity) session(token auth.Token) Session {
	return Session{Token: i.tokenSigner().Sign(token), ExpiresAt: token.ExpiresAt}
}

// OpenSession returns a shopper's token. secret is the key or token that came
// with the request, if any. Where it was not recognised, r has no caller.
func (i *Identity) OpenSession(ctx context.Context, r *Request, secret string, c Credentials) (Session, error) {
	switch {
	case c.Customer == nil && !i.Profile().Public:
		return Session{}, shop.NotPublic()
	case c.Customer == nil && c.Email != nil && c.Password != nil:
		return i.signIn(ctx, r, secret, shop.LoginOf(*c.Email), *c.Password)
	case c.Email != nil || c.Password != nil:
		return Session{}, shop.Invalid("send both email and password, or only customer_id, or {} for a guest")
	case c.Customer != nil:
		return i.admitCustomer(ctx, r, secret, *c.Customer)
	}
	if err := i.throttles.AdmitGuest(ctx); err != nil {
		return Session{}, err
	}
	if r.Key != "" && r.Name != "" {
		return i.grant(ctx, r, secret, auth.GuestToken, shop.OpenSession{})
	}
	return i.NewGuest(), nil
}

func (i *Identity) admitCustomer(ctx context.Context, r *Request, secret string, customer shop.CustomerID) (Session, error) {
	if !r.Scope.Covers(auth.Sell) {
		code := shop.CodeForbidden
		if r.Name == "" {
			code = shop.CodeUnauthorized
		}
		return Session{}, shop.Refuse(code, "customer_id needs a key with the scope %s", auth.Sell)
	}
	if err := customer.Validate(); err != nil {
		return Session{}, err
	}
	return i.grant(ctx, r, secret, auth.SessionToken, shop.OpenSession{Shopper: customer.Shopper()})
}

func (i *Identity) signIn(ctx context.Context, r *Request, secret string, login shop.Login, password string) (Session, error) {
	account, err := i.checkPassword(ctx, login, password)
	if err != nil {
		return Session{}, err
	}
	if r.Name == "" {
		if r.Caller, err = i.formerGuest(ctx, secret, account.Shopper()); err != nil {
			return Session{}, err
		}
	}
	open := shop.OpenSession{Shopper: account.Shopper(), Login: login, Password: account.Password}
	if !r.Shopper.IsGuest() {
		return i.grant(ctx, r, secret, auth.SessionToken, open)
	}

	// The guest's token ends only once their cart is safe with the account.
	open.Guest, open.GuestToken = r.Shopper, r.Token
	if open.Grant.Notices, err = i.inherit(ctx, open.Guest, account.Buyer()); err != nil {
		return Session{}, err
	}
	session, err := i.grant(ctx, r, secret, auth.SessionToken, open)
	if err != nil {
		return Session{}, err
	}
	i.tokens.Revoke(shop.Revocation{Subject: r.Token, OfGuest: true})

	// Another tab may have added to the cart, or ordered, in between.
	late, err := i.inherit(context.WithoutCancel(ctx), open.Guest, account.Buyer())
	session.Notices = append(session.Notices, late...)
	return session, err
}

// inherit gives an account all that a guest has. It is safe to repeat.
func (i *Identity) inherit(ctx context.Context, guest shop.ShopperID, account shop.Buyer) ([]shop.CartNotice, error) {
	if err := i.catalog.mergeWishlist(ctx, guest, account.Shopper); err != nil {
		return nil, err
	}
	return i.selling.mergeShopper(ctx, guest, account)
}

// formerGuest returns the guest whose token ended when they signed in as heir,
// or nobody. It lets a sign-in whose answer was lost be sent again.
func (i *Identity) formerGuest(ctx context.Context, secret string, heir shop.ShopperID) (auth.Caller, error) {
	token, ok := i.tokenSigner().Read(secret, time.Now())
	if !ok {
		return auth.Caller{}, nil
	}
	ended, err := i.db.Revocation(ctx, token.Digest())
	if ended == nil || ended.Heir != heir {
		return auth.Caller{}, err
	}
	return auth.GuestCaller(token.Digest()), err
}

// grant makes a token, once for the request's key.
func (i *Identity) grant(ctx context.Context, r *Request, secret string, kind auth.TokenKind, open shop.OpenSession) (Session, error) {
	draft := auth.NewToken(kind, time.Now())
	open.Asker = []byte(auth.Hash(secret))
	open.Token, open.Grant.Seed, open.Grant.ExpiresAt = draft.For(secret).Digest(), draft.Seed, draft.ExpiresAt
	granted, err := run(ctx, i.lanes.accounts, r, "open session", open)
	if err != nil {
		return Session{}, err
	}
	draft.Seed, draft.ExpiresAt = granted.Seed, granted.ExpiresAt
	session := i.session(draft.For(secret))
	session.Notices = granted.Notices
	return session, nil
}

// SignOut ends the token that a request came with.
func (i *Identity) SignOut(ctx context.Context, r *Request) error {
	end := shop.EndSession{Token: r.Token, OfGuest: r.Shopper.IsGuest()}
	if _, err := commit.Run(ctx, i.lanes.accounts, end); err != nil {
		return err
	}
	i.tokens.Revoke(shop.Revocation{Subject: end.Token, OfGuest: end.OfGuest})
	return nil
}
