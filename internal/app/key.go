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
// trusted for longer than keyExpiry after its read began: so a revoked one stops within a second.
const (
	keyRefresh = 300 * time.Millisecond
	keyExpiry  = 800 * time.Millisecond
)

const credentialReadTimeout = 3 * time.Second

// A keyring recognises operator keys.
type keyring struct {
	db      *store.DB
	outside *auth.Key
	known   *cache.Cache[shop.Digest, knownKey]
}

type knownKey struct {
	caller  auth.Caller
	askedAt time.Time // the key may have been revoked at any time since
}

func newKeyring(db *store.DB, outside string) (k *keyring, err error) {
	k = &keyring{db: db, known: cache.New[shop.Digest](cache.Options[knownKey]{Entries: auth.MaxKeys, Refresh: keyRefresh, Life: keyExpiry})}
	if outside != "" {
		k.outside, err = auth.OutsideKey(outside)
	}
	return k, err
}

func (k *keyring) load(ctx context.Context, hash shop.Digest) (knownKey, error) {
	askedAt := time.Now()
	key, err := k.db.Key(ctx, hash)
	switch {
	case err != nil:
		return knownKey{}, err
	case key == nil:
		return knownKey{}, cache.ErrNotFound
	}
	return knownKey{key.Caller(), askedAt}, nil
}

// find reads for itself when the cache has only the result of a slow read, which the cache takes for new.
func (k *keyring) find(ctx context.Context, hash shop.Digest) (auth.Caller, error) {
	arrived := time.Now()
	known, err := k.known.Get(ctx, hash, k.load)
	if err == nil && arrived.Sub(known.askedAt) > keyExpiry {
		ctx, cancel := context.WithTimeout(ctx, credentialReadTimeout)
		defer cancel()
		known, err = k.load(ctx, hash)
	}
	return known.caller, err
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
		if caller, err := a.keys.find(ctx, hash); !errors.Is(err, cache.ErrNotFound) {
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
