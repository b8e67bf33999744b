package main

import (
	"time"

	"doorbuster/internal/app"
	"doorbuster/internal/cluster"
)

// clusterFlags say what a shop's nodes share besides the primary database.
type clusterFlags struct {
	Redis            string        `help:"redis://:password@host:6379, or rediss:// for TLS. List a Cluster's hosts with commas, or Sentinels with ?master_set=NAME. Give it in the environment: other users can see flags." placeholder:"URL"`
	RedisConnections int           `default:"1" help:"Pipelined connections to each Redis server: a power of two."`
	RedisTimeout     time.Duration `default:"250ms" help:"How long a request waits for Redis before it goes on without."`
	RedisRetries     int           `default:"1" help:"How often a read from Redis is repeated within that time."`
}

func (f clusterFlags) cluster() app.Cluster {
	return app.Cluster{
		Redis: cluster.Settings{URL: f.Redis, Connections: f.RedisConnections, Timeout: f.RedisTimeout, Retries: f.RedisRetries},
	}
}
