package main

import (
	"strings"
	"testing"
)

func TestReportShowsFailuresAndExplainsSkips(t *testing.T) {
	const events = `
{"Action":"output","Package":"m/p","Test":"TestGood","Output":"    a_test.go:1: chatter\n"}
{"Action":"pass","Package":"m/p","Test":"TestGood"}
{"Action":"output","Package":"m/p","Test":"TestBad","Output":"=== RUN   TestBad\n"}
{"Action":"output","Package":"m/p","Test":"TestBad","Output":"    a_test.go:2: got 1, want 2\n"}
{"Action":"fail","Package":"m/p","Test":"TestBad"}
{"Action":"output","Package":"m/p","Test":"TestAbsent","Output":"    a_test.go:3: mysqld is not installed\n"}
{"Action":"output","Package":"m/p","Test":"TestAbsent","Output":"--- SKIP: TestAbsent (0.00s)\n"}
{"Action":"skip","Package":"m/p","Test":"TestAbsent"}
{"Action":"output","Package":"m/p","Test":"TestHung","Output":"panic: test timed out\n"}
{"Action":"output","Package":"m/p","Output":"FAIL\tm/p\n"}
`
	const want = `    a_test.go:2: got 1, want 2
FAIL	m/p
panic: test timed out

Tests and subtests: 1 passed, 1 failed.
Skipped, because mysqld is not installed
	p.TestAbsent
`
	var out strings.Builder
	report := newReport(&out, false)
	if err := report.follow(strings.NewReader(events)); err != nil {
		t.Fatal(err)
	}
	report.summarize()
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}
