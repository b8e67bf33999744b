package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/redis/rueidis"
)

// addRedis starts the server again, with a Redis, and returns once it has connected.
func addRedis(ctx context.Context, t *trial) error {
	address, err := t.redisAddr(ctx)
	if err != nil {
		return err
	}
	if err := t.server.stop(); err != nil {
		return err
	}
	before, err := t.redisCalls(ctx, "set")
	if err != nil {
		return err
	}
	if t.server, err = startServer(ctx, t.server.cmd.Path, append(t.server.cmd.Args[1:], "--redis=redis://"+address)...); err != nil {
		return err
	}
	return poll(func() (bool, error) {
		now, err := t.redisCalls(ctx, "set")
		return now > before, err
	})
}

// runLocked measures journeys, whose checkouts take two locks. It fails unless Redis saw both locks of each checkout released: a node that gives up on Redis is faster.
func runLocked(ctx context.Context, t *trial) (*sample, error) {
	if _, err := t.run(ctx, t.load, warmUp, nil); err != nil {
		return nil, err
	}
	before, err := t.redisCalls(ctx, "del")
	if err != nil {
		return nil, err
	}
	result, err := t.run(ctx, t.load, t.Duration, nil)
	if err != nil {
		return nil, err
	}
	after, err := t.redisCalls(ctx, "del")
	if err == nil && after-before < 2*result.counted {
		err = fmt.Errorf("%d checkouts held only %d locks in Redis", result.counted, after-before)
	}
	return result, err
}

// redisCalls is how often Redis has run a command.
func (t *trial) redisCalls(ctx context.Context, command string) (calls int64, err error) {
	client, err := rueidis.NewClient(rueidis.ClientOption{InitAddress: []string{t.redis.Addr}})
	if err != nil {
		return 0, err
	}
	defer client.Close()
	stats, err := client.Do(ctx, client.B().Info().Section("commandstats").Build()).ToString()
	if _, line, ran := strings.Cut(stats, "cmdstat_"+command+":calls="); ran {
		_, err = fmt.Sscanf(line, "%d", &calls)
	}
	return calls, err
}
