package app

import (
	"context"
	"errors"
	"time"

	"github.com/maypok86/otter/v2"

	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

// A key in use is read again in the background after keyRefresh, and never
// trusted for longer than keyExpiry: so a revoked one stops within a second.
const (
	keyRefresh = 300 * time.Millisecond
	keyExpiry  = 800 * time.Millisecond
)

const credentialReadTimeout = 3 * time.Second

// A keyring recognises operator keys.
type keyring struct {
	db      *store.DB
	outside *auth.Key
	known   *otter.Cache[shop.Digest, auth.Caller]
}

func newKeyring(db *store.DB, outside string) (k *keyring, err error) {
	k = &keyring{db: db, known: otter.Must(&otter.Options[shop.Digest, auth.Caller]{
		MaximumSize:       auth.MaxKeys,
		RefreshCalculator: otter.RefreshWriting[shop.Digest, auth.Caller](keyRefresh),
		ExpiryCalculator:  otter.ExpiryWriting[shop.Digest, auth.Caller](keyExpiry),
		Logger:            &otter.NoopLogger{},
	})}
	if outside != "" {
		k.outside, err = auth.OutsideKey(outside)
	}
	return k, err
}

// Load implements [otter.Loader]. Others may be waiting for the result, so it
// does not stop when the first caller leaves.
func (k *keyring) Load(ctx context.Context, hash shop.Digest) (auth.Caller, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), credentialReadTimeout)
	defer cancel()
	key, err := k.db.Key(ctx, hash)
	switch {
	case err != nil:
		return auth.Caller{}, err
	case key == nil:
		return auth.Caller{}, otter.ErrNotFound
	}
	return key.Caller(), nil
}

// Reload implements [otter.Loader].
func (k *keyring) Reload(ctx context.Context, hash shop.Digest, _ auth.Caller) (auth.Caller, error) {
	return k.Load(ctx, hash)
}

// Authenticate returns the bearer of a secret.
func (a *App) Authenticate(ctx context.Context, secret string) (auth.Caller, error) {
	hash := auth.Hash(secret)
	if outside := a.keys.outside; outside != nil && hash == outside.Hash {
		return outside.Caller(), nil
	}
	if auth.LooksLikeToken(secret) {
		return a.sessions.authenticate(ctx, secret)
	}
	if auth.LooksLikeKey(secret) {
		if caller, err := a.keys.known.Get(ctx, hash, a.keys); !errors.Is(err, otter.ErrNotFound) {
			return caller, err
		}
	}
	return auth.Caller{}, shop.Refuse(shop.CodeUnauthorized, "the key is unknown or has been revoked")
}

// CreateKey makes an operator key, and returns it with its secret.
func (a *App) CreateKey(ctx context.Context, name string, scope auth.Scope) (key *auth.Key, secret string, err error) {
	keys, err := a.db.Keys(ctx)
	if err != nil {
		return nil, "", err
	}
	if len(keys) >= auth.MaxKeys {
		return nil, "", shop.Refuse(shop.CodeConflict, "the shop has %d keys, which is the most; revoke one", len(keys))
	}
	if key, secret, err = auth.NewKey(a.newID(), name, scope, time.Now()); err != nil {
		return nil, "", err
	}
	return key, secret, a.db.AddKey(key)
}

// Keys returns every operator key.
func (a *App) Keys(ctx context.Context) ([]*auth.Key, error) { return a.db.Keys(ctx) }

// RevokeKey makes an operator key stop working.
func (a *App) RevokeKey(ctx context.Context, id shop.ID) error { return a.db.DeleteKey(ctx, id) }
