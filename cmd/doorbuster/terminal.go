package main

import (
	"fmt"
	"log/slog"
	"os"
	"sync/atomic"
	"text/tabwriter"
	"time"

	"golang.org/x/term"
)

// warnings is the log of a subcommand that talks to a person.
func warnings() *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
}

// newTable lines up tab-separated columns on standard output. Flush must follow.
func newTable() *tabwriter.Writer { return tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0) }

// A progress keeps one line of a terminal up to date, once the work has proved long.
type progress struct {
	latest     atomic.Pointer[string]
	stop, done chan struct{}
}

// newProgress must be followed by end.
func newProgress() *progress {
	p := &progress{stop: make(chan struct{}), done: make(chan struct{})}
	go func() {
		defer close(p.done)
		if term.IsTerminal(int(os.Stderr.Fd())) {
			p.draw()
		}
	}()
	return p
}

func (p *progress) draw() {
	const wipe = "\r\x1b[K"
	defer fmt.Fprint(os.Stderr, wipe)
	for began := time.Now(); ; {
		select {
		case <-p.stop:
			return
		case <-time.After(300 * time.Millisecond):
		}
		if line := p.latest.Load(); line != nil {
			fmt.Fprintf(os.Stderr, "%s%s [%v]", wipe, *line, time.Since(began).Round(time.Second))
		}
	}
}

// show sets the line. Counts that are not known are zero.
func (p *progress) show(stage string, done, total int) {
	switch {
	case total > 0:
		stage = fmt.Sprintf("%s: %d of %d (%d%%)", stage, done, total, 100*done/total)
	case done > 0:
		stage = fmt.Sprintf("%s: %d", stage, done)
	}
	p.latest.Store(&stage)
}

// end erases the line.
func (p *progress) end() {
	close(p.stop)
	<-p.done
}
