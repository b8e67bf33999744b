package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// event is one line of `go test -json`.
type event struct {
	Action, Package, Test, Output string
}

// report prints go test's events as go test itself would, and remembers the skips, which it would not mention.
type report struct {
	out            io.Writer
	verbose        bool
	logs           map[string][]string // by running test
	skipped        map[string][]string // by reason
	passed, failed int
}

func newReport(out io.Writer, verbose bool) *report {
	return &report{out: out, verbose: verbose, logs: map[string][]string{}, skipped: map[string][]string{}}
}

func (r *report) follow(events io.Reader) error {
	decoder := jsontext.NewDecoder(events)
	for {
		var e event
		switch err := json.UnmarshalDecode(decoder, &e); {
		case errors.Is(err, io.EOF):
			// A test that timed out or crashed has no event for its end.
			for _, name := range slices.Sorted(maps.Keys(r.logs)) {
				r.printLog(name)
			}
			return nil
		case err != nil:
			return fmt.Errorf("read go test's output: %w", err)
		}
		r.record(e)
	}
}

func (r *report) record(e event) {
	if r.verbose || e.Test == "" && e.Output != "PASS\n" {
		fmt.Fprint(r.out, e.Output)
	}
	if e.Test == "" {
		return
	}
	name := path.Base(e.Package) + "." + e.Test
	switch e.Action {
	case "output":
		if !strings.HasPrefix(e.Output, "=== ") {
			r.logs[name] = append(r.logs[name], e.Output)
		}
		return
	case "pass":
		r.passed++
	case "fail":
		r.failed++
		r.printLog(name)
	case "skip":
		r.skip(name, lastMessage(r.logs[name]))
	default:
		return
	}
	delete(r.logs, name)
}

func (r *report) printLog(name string) {
	if !r.verbose {
		fmt.Fprint(r.out, strings.Join(r.logs[name], ""))
	}
}

func (r *report) skip(what, reason string) { r.skipped[reason] = append(r.skipped[reason], what) }

var logLine = regexp.MustCompile(`^\s+\S+\.go:\d+: (.+)`)

func lastMessage(log []string) string {
	for _, line := range slices.Backward(log) {
		if match := logLine.FindStringSubmatch(line); match != nil {
			return match[1]
		}
	}
	return "no reason was given"
}

func (r *report) summarize() {
	fmt.Fprintf(r.out, "\nTests and subtests: %d passed, %d failed.\n", r.passed, r.failed)
	if len(r.skipped) == 0 {
		fmt.Fprintln(r.out, "Nothing was skipped.")
	}
	for _, reason := range slices.Sorted(maps.Keys(r.skipped)) {
		fmt.Fprintf(r.out, "Skipped, because %s\n\t%s\n", reason, strings.Join(r.skipped[reason], "\n\t"))
	}
}
