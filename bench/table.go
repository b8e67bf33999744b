package main

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Every Doorbuster subject aims to stay under these.
const (
	maxTail = 3 // p99 over p50
	maxMiB  = 300
)

type results []*sample

// A measuredRow is a row with the samples that it compares.
type measuredRow struct {
	row
	ours, theirs *sample
}

// of returns a subject's latest sample, or nil.
func (r results) of(s *subject) *sample {
	for _, sample := range slices.Backward(r) {
		if sample.subject == s {
			return sample
		}
	}
	return nil
}

func (r results) print(rows []measuredRow) {
	p := message.NewPrinter(language.English)
	fmt.Println("| Doorbuster | a second | Against | a second | Result | Target | Met |")
	fmt.Println("|---|--:|---|--:|--:|--:|---|")
	for _, row := range rows {
		ours := row.ours
		start := p.Sprintf("| %s | %.0f |", row.subject.name, ours.rate())
		if row.against != nil {
			theirs := row.theirs.rate()
			ratio := ours.rate() / theirs
			verdict := "|"
			if row.atLeast > 0 {
				verdict = fmt.Sprintf("%vx | %s", row.atLeast, met(ratio >= row.atLeast))
			}
			fmt.Print(p.Sprintf("%s %s | %.0f | **%.2fx** | %s |\n", start, row.against.name, theirs, ratio, verdict))
			start = "| | |"
		}
		if b := ours.bound; b != nil {
			fmt.Printf("%s %s | | **%.3g%s** | %.3g%[4]s | %[6]s |\n", start, b.what, b.value, b.unit, b.most, met(b.value <= b.most))
		}
	}

	fmt.Printf("\n| Load | p50, ms | p99, ms | CPU each, µs | Peak memory, MiB | p99 under %d × p50 | Under %d MiB |\n", maxTail, maxMiB)
	fmt.Println("|---|--:|--:|--:|--:|---|---|")
	for _, s := range r {
		if s.p50 == 0 {
			continue // no load was put on it
		}
		name, targets := s.subject.name, met(s.p99 < maxTail*s.p50)+" | "+met(s.peakMiB < maxMiB)
		if s.subject.baseline != "" || s.subject.released {
			name, targets = "*"+name+"*", "|"
		}
		cpuEach := s.cpu / time.Duration(s.counted)
		fmt.Print(p.Sprintf("| %s | %.1f | %.1f | %d | %.0f | %s |\n", name, s.p50.Seconds()*1000, s.p99.Seconds()*1000, cpuEach.Microseconds(), s.peakMiB, targets))
	}
}

func met(ok bool) string {
	if ok {
		return "yes"
	}
	return "**no**"
}
