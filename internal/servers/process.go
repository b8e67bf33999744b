package servers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strconv"
	"time"
)

const (
	startTimeout = 90 * time.Second
	pollInterval = 25 * time.Millisecond
)

// supervisor runs a server until standard input closes, then kills it and removes its directory. The kernel closes
// that pipe however our own process ends, so even a test that panics or is killed leaves nothing behind.
const supervisor = `
trap '' HUP INT PIPE TERM
dir=$1; shift
exec 3<&0
"$@" & server=$!
{ read -r _ <&3; kill -9 $server; } & watcher=$!
wait $server
kill -9 $watcher
rm -rf "$dir"
`

// process is a running server and the scratch directory that it owns.
type process struct {
	lifeline io.Closer
	exited   chan struct{}
	output   bytes.Buffer // safe to read once exited is closed
}

// start runs argv and returns once ready succeeds. It removes dir when the server ends.
func start(ctx context.Context, dir string, argv []string, ready func(context.Context) error) (*process, error) {
	p := &process{exited: make(chan struct{})}
	cmd := exec.Command("sh", append([]string{"-c", supervisor, "sh", dir}, argv...)...)
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	var err error
	if p.lifeline, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // the status is the supervisor's, not the server's
		close(p.exited)
	}()
	if err := p.await(ctx, ready); err != nil {
		p.stop()
		return nil, fmt.Errorf("start %s: %w\n%s", argv[0], err, &p.output)
	}
	return p, nil
}

func (p *process) await(ctx context.Context, ready func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		err := ready(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return errors.New("it exited")
		case <-ctx.Done():
			return errors.Join(ctx.Err(), err)
		case <-time.After(pollInterval):
		}
	}
}

func (p *process) stop() {
	_ = p.lifeline.Close() // already closed if the server has exited
	<-p.exited
}

// freePort returns a loopback port that nothing was listening on a moment ago.
func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), nil
}
