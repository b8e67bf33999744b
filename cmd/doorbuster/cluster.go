package main

import (
	"regexp"
	"strings"
	"time"

	"doorbuster/internal/app"
	"doorbuster/internal/cluster"
	"doorbuster/internal/store"
)

// clusterFlags say what a shop's nodes share besides the primary database.
type clusterFlags struct {
	Redis            string        `help:"redis://:password@host:6379, or rediss:// for TLS. List a Cluster's hosts with commas, or Sentinels with ?master_set=NAME. Give it in the environment: other users can see flags." placeholder:"URL"`
	RedisConnections int           `default:"1" help:"Pipelined connections to each Redis server: a power of two."`
	RedisTimeout     time.Duration `default:"250ms" help:"How long a request waits for Redis before it goes on without."`
	RedisRetries     int           `default:"1" help:"How often a read from Redis is repeated within that time."`

	LockWait     time.Duration `default:"${lock_wait}" help:"How long a request waits for the same shopper's earlier one."`
	LockLease    time.Duration `default:"${lock_lease}" help:"How long a node that has died keeps a shopper's lock."`
	CartLock     time.Duration `default:"${cart_lock}" help:"The longest that a cart change keeps its shopper's lock."`
	CheckoutLock time.Duration `default:"${checkout_lock}" help:"The longest that a checkout keeps its shopper's lock."`

	Replica            []string `help:"A MySQL replica for searches, lists and reports, written like --db. Repeatable." placeholder:"URL"`
	ReplicaConnections int      `default:"16" help:"The most connections for reads to each replica."`
}

func (f clusterFlags) cluster() app.Cluster {
	return app.Cluster{
		Redis:    cluster.Settings{URL: f.Redis, Connections: f.RedisConnections, Timeout: f.RedisTimeout, Retries: f.RedisRetries},
		Locks:    app.LockTimes{Wait: f.LockWait, Lease: f.LockLease, Cart: f.CartLock, Checkout: f.CheckoutLock},
		Replicas: store.Replicas{URLs: rejoinURLs(f.Replica), Connections: f.ReplicaConnections},
	}
}

var startsURL = regexp.MustCompile(`^\s*\w+://`)

// rejoinURLs mends a list that was split at every comma, those between one URL's hosts included.
func rejoinURLs(parts []string) (urls []string) {
	for _, part := range parts {
		if len(urls) == 0 || startsURL.MatchString(part) {
			urls = append(urls, strings.TrimSpace(part))
		} else {
			urls[len(urls)-1] += "," + part
		}
	}
	return urls
}
