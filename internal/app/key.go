package app

import (
	"context"
	"errors"
	"time"

	"doorbuster/internal/auth"
	"doorbuster/internal/cache"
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
	known   *cache.Cache[shop.Digest, auth.Caller]
}

func newKeyring(db *store.DB, outside string) (k *keyring, err error) {
	k = &keyring{db: db, known: cache.New[shop.Digest](cache.Options[auth.Caller]{Entries: auth.MaxKeys, Refresh: keyRefresh, Life: keyExpiry})}
	if outside != "" {
		k.outside, err = auth.OutsideKey(outside)
	}
	return k, err
}

func (k *keyring) load(ctx context.Context, hash shop.Digest) (auth.Caller, error) {
	key, err := k.db.Key(ctx, hash)
	switch {
	case err != nil:
		return auth.Caller{}, err
	case key == nil:
		return auth.Caller{}, cache.ErrNotFound
	}
	return key.Caller(), nil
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
		if caller, err := a.keys.known.Get(ctx, hash, a.keys.load); !errors.Is(err, cache.ErrNotFound) {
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
		return nil, "", tooManyKeys()
	}
	if key, secret, err = auth.NewKey(a.newID(), name, scope, time.Now()); err != nil {
		return nil, "", err
	}
	return key, secret, a.db.AddKey(key)
}

func tooManyKeys() error {
	return shop.Refuse(shop.CodeConflict, "the shop has %d keys, which is the most; revoke one", auth.MaxKeys)
}

// Keys returns every operator key.
func (a *App) Keys(ctx context.Context) ([]*auth.Key, error) { return a.db.Keys(ctx) }

// RevokeKey makes an operator key stop working.
func (a *App) RevokeKey(ctx context.Context, id shop.ID) error { return a.db.DeleteKey(ctx, id) }
