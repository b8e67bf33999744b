package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
)

const visitsEach = 41

// consoleRow compares each page of the console at two sizes, and reports the one that slows most.
func consoleRow() row {
	var before []*sample
	reported := new(sample)
	unthrottled := []string{"--throttle-requests=off"} // one address makes every visit
	small := &subject{name: "the same page, 10,000 orders", flags: unthrottled, drive: func(ctx context.Context, t *trial) (_ *sample, err error) {
		if before, err = timeConsole(ctx, t, 10_000); err == nil {
			*reported = *before[0]
		}
		return reported, err
	}}
	large := &subject{name: "the console's page that slows most, 1,000,000 orders", flags: unthrottled, drive: func(ctx context.Context, t *trial) (*sample, error) {
		after, err := timeConsole(ctx, t, 1_000_000)
		if err != nil {
			return nil, err
		}
		worst, slowing := 0, func(i int) float64 { return before[i].rate() / after[i].rate() }
		for i, page := range consolePages() {
			fmt.Fprintf(os.Stderr, "%8.2f ms, then %6.2f ms  %s\n", before[i].p50.Seconds()*1000, after[i].p50.Seconds()*1000, page.request)
			if slowing(i) > slowing(worst) {
				worst = i
			}
		}
		before[worst].peakMiB = reported.peakMiB
		*reported = *before[worst]
		return after[worst], nil
	}}
	return row{"console", large, small, 0.5}
}

// timeConsole visits the pages in turn, one at a time. A page's rate is that of its median visit.
func timeConsole(ctx context.Context, t *trial, orders int) (samples []*sample, err error) {
	if err := cmp.Or(t.copyOrders(ctx, orders, orders/20), t.addSales(ctx)); err != nil {
		return nil, err
	}
	tour, err := t.newTour(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := tour.visit(ctx, finishedReport()); err != nil {
		return nil, err
	}
	times, err := tour.time(ctx, visitsEach, consolePages())
	for _, took := range times {
		samples = append(samples, &sample{subject: t.subject, counted: 1, took: median(took), p50: median(took), p99: took[visitsEach-1]})
	}
	return samples, err
}
