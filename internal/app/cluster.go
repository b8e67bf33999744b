package app

import (
	"cmp"
	"context"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"doorbuster/internal/cluster"
	"doorbuster/internal/store"
)

const (
	sharedShelfLife = time.Minute
	sharedTokenLife = 5 * time.Minute
)

// Cluster says what a shop's nodes share besides the primary database. All of it is optional.
type Cluster struct {
	Redis    cluster.Settings
	Locks    LockTimes
	Replicas store.Replicas
}

// shared is this node's use of its Cluster.
type shared struct {
	redis     *cluster.Redis // nil without one
	locks     *cluster.Locks
	lockTimes LockTimes

	sharedShelves *cluster.Cache[sharedShelf]
	sharedTokens  *cluster.Cache[sharedStanding]
}

func (a *App) openCluster(ctx context.Context, config Cluster) error {
	a.lockTimes = cmp.Or(config.Locks, DefaultLockTimes())
	if err := a.lockTimes.validate(); err != nil {
		return err
	}
	if err := a.db.UseReplicas(config.Replicas); err != nil {
		return err
	}
	name, key, err := a.nameAndKey(ctx)
	if err != nil {
		return err
	}
	if a.redis, err = cluster.Connect(config.Redis, name, a.breakers); err != nil {
		return err
	}
	a.locks = cluster.NewLocks(a.redis, a.lockTimes.Wait, a.lockTimes.Lease)
	if a.sharedShelves, err = cluster.NewCache[sharedShelf](a.redis, "catalog", sharedShelfLife, key); err != nil {
		return err
	}
	a.sharedTokens, err = cluster.NewCache[sharedStanding](a.redis, "token", sharedTokenLife, key)
	return err
}

// nameAndKey returns the shop's name in Redis and the key that seals its cache.
// They follow from the shop's secret, so that its nodes agree unasked, and from
// the database's name, so that a copy under another name is another shop.
func (a *App) nameAndKey(ctx context.Context) (name string, key []byte, err error) {
	const nameBytes = 8
	secret, err := a.db.Signer(ctx)
	if err != nil {
		return "", nil, err
	}
	derived, err := hkdf.Key(sha256.New, secret, nil, "Redis for "+a.db.ShortName(), nameBytes+cluster.CacheKeyBytes)
	if err != nil {
		return "", nil, err
	}
	return hex.EncodeToString(derived[:nameBytes]), derived[nameBytes:], nil
}

// RedisUp reports whether Redis is configured and in use.
func (a *App) RedisUp() bool { return a.redis.Up() }
