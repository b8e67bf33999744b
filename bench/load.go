package main

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
)

//go:embed load
var scripts embed.FS

const (
	defaultConnections = 256
	warmUp             = time.Second
	longestLoad        = 2 * time.Minute // for a load that runs until something happens
)

// A load is what wrk sends.
type load struct {
	script      string // in ./load
	connections int    // defaultConnections unless given
	stateful    bool   // the script follows a shopper through steps, so each connection needs a thread of its own
	status      int    // of the answers that count towards the rate
	along       []int  // of the steps that lead to one. Any other status fails the run
	ordersEach  int64  // how many orders an answer that counts stands for
	stored      string // the query that counts those afterwards, if they are not rows of orders
}

// A sample is what one load measured.
type sample struct {
	subject  *subject
	counted  int64
	took     time.Duration
	endedAt  time.Time
	p50, p99 time.Duration
	cpu      time.Duration // the server's own, without its database's
	peakMiB  float64
	bound    *bound  // optional
	prelude  *sample // optional: what the same shop did earlier
}

// A bound is a figure besides the rate, and the most that it should be.
type bound struct {
	what, unit  string
	value, most float64
}

func deadline(what string, took, within time.Duration) *bound {
	return &bound{what: "time until " + what, unit: " s", value: took.Seconds(), most: within.Seconds()}
}

// growth is how far something raised a process's peak memory.
func growth(what string, miB, maxMiB float64) *bound {
	return &bound{what: "memory added by " + what, unit: " MiB", value: miB, most: maxMiB}
}

func (s *sample) rate() float64 { return float64(s.counted) / s.took.Seconds() }

// wrkReport is what load/common.lua prints. Times are microseconds.
type wrkReport struct {
	Took     int64         `json:"took"`
	P50      int64         `json:"p50"`
	P99      int64         `json:"p99"`
	Failures int64         `json:"failures"`
	Lines    int64         `json:"lines"` // of the list, that have been used
	Statuses map[int]int64 `json:"statuses"`
}

// runWarm measures the subject's load after a moment of it that is not measured, in which connections open and memory is mapped.
func (t *trial) runWarm(ctx context.Context) (*sample, error) {
	if _, err := t.run(ctx, t.load, warmUp, nil); err != nil {
		return nil, err
	}
	return t.run(ctx, t.load, t.Duration, nil)
}

// run puts the server under a load, for a time or, sooner, until a condition holds.
func (t *trial) run(ctx context.Context, l load, duration time.Duration, until func() (bool, error)) (*sample, error) {
	before, err := t.server.cpu()
	if err != nil {
		return nil, err
	}
	connections := cmp.Or(l.connections, defaultConnections)
	report, err := t.wrk(ctx, l, connections, duration, until)
	if err != nil {
		return nil, err
	}
	after, err := t.server.cpu()
	if err != nil {
		return nil, err
	}

	t.linesUsed = report.Lines
	counted := report.Statuses[l.status]
	delete(report.Statuses, l.status)
	for _, status := range l.along {
		delete(report.Statuses, status)
	}
	if counted == 0 || report.Failures > 0 || len(report.Statuses) > 0 {
		return nil, fmt.Errorf("%d answers were %d, but %d requests failed and these statuses came too: %v", counted, l.status, report.Failures, report.Statuses)
	}
	t.told += counted * l.ordersEach
	t.unheard += int64(connections) * l.ordersEach
	return &sample{
		subject: t.subject, counted: counted, cpu: after - before,
		took: time.Duration(report.Took) * time.Microsecond,
		p50:  time.Duration(report.P50) * time.Microsecond,
		p99:  time.Duration(report.P99) * time.Microsecond,
	}, nil
}

func (t *trial) wrk(ctx context.Context, l load, connections int, duration time.Duration, until func() (bool, error)) (report wrkReport, err error) {
	threads := 1
	if l.stateful {
		threads = connections
	}
	args := []string{
		"--threads=" + strconv.Itoa(threads), "--connections=" + strconv.Itoa(connections),
		fmt.Sprintf("--duration=%.0fs", math.Ceil(duration.Seconds())), "--timeout=10s",
		"--script=" + l.script + ".lua", t.server.url, "--", operatorKey, strconv.Itoa(t.productCount()), t.listFile(), strconv.FormatInt(t.linesUsed, 10),
	}
	cmd := exec.CommandContext(ctx, "wrk", args...)
	cmd.Dir = filepath.Join(t.dir, "load")
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return report, err
	}
	if until != nil {
		err = poll(until)
		_ = cmd.Process.Signal(os.Interrupt) // wrk then reports; if it has ended, Wait says why
	}
	if err := cmp.Or(cmd.Wait(), err); err != nil {
		return report, fmt.Errorf("wrk: %w\n%s", err, &output)
	}
	_, line, _ := bytes.Cut(output.Bytes(), []byte("report "))
	if err := json.Unmarshal(line, &report); err != nil {
		return report, fmt.Errorf("wrk gave no report: %w\n%s", err, &output)
	}
	return report, nil
}

func poll(until func() (bool, error)) error {
	for began := time.Now(); time.Since(began) < longestLoad; {
		time.Sleep(100 * time.Millisecond)
		if done, err := until(); done || err != nil {
			return err
		}
	}
	return fmt.Errorf("not done after %s", longestLoad)
}
