package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
)

const (
	stretch = 100_000 // orders
	crowd   = 4000    // connections
)

// untunedRows are the loads that stray from a plain order in a new shop, which is the given subject.
func untunedRows(database string, plain, counter *subject) []row {
	const deducted = "SELECT SUM(sold) FROM variants"
	var (
		deductions = load{script: "deductions", status: http.StatusOK, ordersEach: 1, stored: deducted}
		longOrders = load{script: "long-orders", status: http.StatusCreated, ordersEach: 1}
		visits     = load{script: "visits", stateful: true, status: http.StatusCreated, along: []int{http.StatusOK}, ordersEach: 1}
		crowded    = plain.load
	)
	crowded.connections = crowd
	on := func(s subject) *subject {
		s.name, s.mysql = s.name+", "+database, plain.mysql
		return &s
	}
	id := "-" + strings.ToLower(database)
	early := on(subject{name: "the first 100,000 orders", prelude: true})
	return []row{
		{"deduct" + id, on(subject{name: "deductions, one SKU", load: deductions}), counter, 0},
		{"long-orders" + id, on(subject{name: "orders of 20 lines, 10,000 skewed SKUs", products: 10_000, load: longOrders}), plain, 0},
		{"mixed" + id, on(subject{name: "visits of 10 requests, from search to payment", products: 10_000, load: visits}), plain, 0},
		{"crowd" + id, on(subject{name: "orders over 4,000 connections", load: crowded}), plain, 0},
		{"million" + id, on(subject{name: "100,000 orders after a million", load: plain.load, drive: fillUp(early)}), early, 0.75},
	}
}

// fillUp places a million orders through the API, and measures their first stretch and the one that follows them.
func fillUp(early *subject) func(context.Context, *trial) (*sample, error) {
	return func(ctx context.Context, t *trial) (*sample, error) {
		var first *sample
		for goal := stretch; ; goal += stretch {
			result, err := t.run(ctx, t.load, longestLoad, func() (bool, error) {
				var held int
				err := t.db.QueryRowContext(ctx, "SELECT held FROM variants").Scan(&held)
				return held >= goal, err
			})
			if err == nil && first == nil {
				first, result.subject = result, early
				first.peakMiB, err = t.server.peakMiB()
			}
			if err != nil {
				return nil, err
			}
			if goal > manyOrders {
				result.prelude = first
				return result, nil
			}
			fmt.Fprintf(os.Stderr, "          %.0f/s up to %d orders\n", result.rate(), goal)
		}
	}
}
