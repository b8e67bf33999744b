package servers

import (
	"context"
	"net"
	"os"
)

// Redis is a scratch server that stores nothing on disk.
type Redis struct {
	// Addr is the server's host:port.
	Addr    string
	process *Process
}

// StartRedis starts an empty server, with options added to redis-server's command line. It runs until Stop is called or
// this process ends; ctx bounds only the start.
func StartRedis(ctx context.Context, options ...string) (*Redis, error) {
	program, err := Find(ctx, "redis-server")
	if err != nil {
		return nil, err
	}
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "doorbuster-redis-")
	if err != nil {
		return nil, err
	}
	server := &Redis{Addr: net.JoinHostPort("127.0.0.1", port)}
	argv := append([]string{program, "--bind", "127.0.0.1", "--port", port, "--dir", dir, "--save", ""}, options...)
	if server.process, err = start(ctx, dir, argv, server.dial); err != nil {
		return nil, err
	}
	return server, nil
}

func (r *Redis) dial(ctx context.Context) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", r.Addr)
	if err != nil {
		return err
	}
	return conn.Close()
}

// URL names the server as redis://host:port.
func (r *Redis) URL() string { return "redis://" + r.Addr }

// Stop kills the server.
func (r *Redis) Stop() { r.process.Kill() }
