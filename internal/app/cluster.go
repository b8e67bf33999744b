package app

import (
	"context"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/hex"

	"doorbuster/internal/cluster"
)

// Cluster says what a shop's nodes share besides the primary database. All of it is optional.
type Cluster struct {
	Redis cluster.Settings
}

// shared is this node's use of its Cluster.
type shared struct {
	redis *cluster.Redis // nil without one
}

func (a *App) openCluster(ctx context.Context, config Cluster) error {
	name, err := a.derive(ctx, "name in Redis", 6)
	if err != nil {
		return err
	}
	a.redis, err = cluster.Connect(config.Redis, hex.EncodeToString(name), a.log)
	return err
}

// derive returns bytes that every node of this shop agrees on, and that say nothing of its secret.
func (a *App) derive(ctx context.Context, purpose string, size int) ([]byte, error) {
	secret, err := a.db.Signer(ctx)
	if err != nil {
		return nil, err
	}
	return hkdf.Key(sha256.New, secret, nil, purpose, size)
}

// RedisUp reports whether Redis is configured and in use.
func (a *App) RedisUp() bool { return a.redis.Up() }
