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
		return a.tokens.Authenticate(ctx, secret)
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
	if key, secret, err = a.draftKey(ctx, name, scope); err != nil {
		return nil, "", err
	}
	return key, secret, a.db.AddKey(key)
}

// keyPatience is how long after a key was made its request can be repeated.
const keyPatience = 30 * time.Second

// CreateKeyOnce is CreateKey for a form. Its secret follows from the request's
// key and the operator's session, so a double click makes one key and shows it twice.
func (a *App) CreateKeyOnce(ctx context.Context, r *Request, session, name string, scope auth.Scope) (secret string, err error) {
	key, _, err := a.draftKey(ctx, name, scope)
	if err != nil {
		return "", err
	}
	first, err := run(ctx, a.inventory, r, "create key", shop.Keep[shop.ID]{Value: &key.ID})
	if err != nil {
		return "", err
	}
	if key.ID = *first; time.Since(store.MadeAt(key.ID)) > keyPatience {
		return "", shop.Refuse(shop.CodeConflict, "this form has made its key, whose secret cannot be shown again")
	}
	secret = a.signer.DeriveKey(session + key.ID.String())
	key.Hash = auth.Hash(secret)
	return secret, a.db.AddKey(key)
}

// draftKey makes a key that is still to be stored, if the shop has room for one.
func (a *App) draftKey(ctx context.Context, name string, scope auth.Scope) (key *auth.Key, secret string, err error) {
	switch keys, err := a.db.Keys(ctx); {
	case err != nil:
		return nil, "", err
	case len(keys) >= auth.MaxKeys:
		return nil, "", shop.Refuse(shop.CodeConflict, "the shop has %d keys, which is the most; revoke one", auth.MaxKeys)
	}
	return auth.NewKey(a.newID(), name, scope, time.Now())
}

// Keys returns every operator key.
func (a *App) Keys(ctx context.Context) ([]*auth.Key, error) { return a.db.Keys(ctx) }

// RevokeKey makes an operator key stop working.
func (a *App) RevokeKey(ctx context.Context, id shop.ID) error { return a.db.DeleteKey(ctx, id) }
