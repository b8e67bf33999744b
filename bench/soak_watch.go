package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A soak has ten periods. Those up to earlyFrom are its warm-up, and the three after that are compared with the last three.
const (
	periods       = 10
	earlyFrom     = 3
	compared      = 3
	perPeriod     = 12 // readings
	allowedGrowth = 1.1

	mebibyte       = 1 << 20
	waitingBundles = "SELECT COUNT(*) FROM outbox WHERE waiting = 1"
	dueTasks       = "SELECT COUNT(*) FROM tasks WHERE due_at <= ?"
)

// A gauge is something that must not grow under steady traffic.
type gauge struct {
	name  string
	read  func(probe) (float64, error)
	slack float64 // by which it may, besides allowedGrowth
	fills float64 // up to which it may, because it is meant to
}

func gauges() []gauge {
	return []gauge{
		{name: "Resident, MiB", read: metric("process_resident_memory_bytes", mebibyte), slack: 16}, // SQLite's page cache fills as the file grows
		{name: "Heap goal, MiB", read: metric("go_memstats_next_gc_bytes", mebibyte)},               // twice what is live
		{name: "Goroutines", read: metric("go_goroutines", 1), slack: 20},
		{name: "Open files", read: metric("process_open_fds", 1), slack: 10},
		{name: "Database connections", read: metric("doorbuster_pool_open", 1), slack: 6},
		{name: "SQLite's log, MiB", read: probe.logMiB, fills: 70}, // until the first checkpoint
		{name: "Outbox rows waiting", read: func(p probe) (float64, error) { return p.count(waitingBundles) }, slack: 50},
		{name: "Tasks due", read: func(p probe) (float64, error) { return p.count(dueTasks, time.Now().UnixMilli()) }, slack: 50},
		{name: "Holds overdue, s", read: metric("doorbuster_hold_overdue_seconds", 1), slack: 2},
	}
}

// A probe is one look at a shop.
type probe struct {
	*trial
	ctx     context.Context
	metrics string
}

// metric sums one over its labels.
func metric(name string, unit float64) func(probe) (float64, error) {
	return func(p probe) (sum float64, err error) {
		err = fmt.Errorf("the shop has no metric %s", name)
		for line := range strings.Lines(p.metrics) {
			if strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+"{") {
				var value float64
				if value, err = strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64); err != nil {
					break
				}
				sum += value / unit
			}
		}
		return sum, err
	}
}

func (p probe) count(query string, args ...any) (n float64, err error) {
	err = p.db.QueryRowContext(p.ctx, query, args...).Scan(&n)
	return n, err
}

func (p probe) logMiB() (float64, error) {
	if p.subject.mysql {
		return 0, nil
	}
	log, err := os.Stat(p.dbURL + "-wal")
	if err != nil {
		return 0, err
	}
	return float64(log.Size()) / mebibyte, nil
}

// A watch is the readings of one shop's gauges.
type watch struct {
	database string
	period   time.Duration
	readings [][]float64 // by gauge
}

func (w *watch) follow(ctx context.Context, t *trial) error {
	w.period, w.readings = t.Duration/periods, make([][]float64, len(gauges()))
	ticks := time.NewTicker(w.period / perPeriod)
	defer ticks.Stop()
	for range periods * perPeriod {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticks.C:
		}
		scraper := visitor{trial: t, ctx: ctx}
		status, metrics := scraper.exchange("GET /metrics", operatorKey, "")
		if scraper.expect(http.StatusOK, "/metrics", status, metrics); scraper.err != nil {
			return scraper.err
		}
		for i, g := range gauges() {
			value, err := g.read(probe{t, ctx, string(metrics)})
			if err != nil {
				return fmt.Errorf("%s: %w", g.name, err)
			}
			w.readings[i] = append(w.readings[i], value)
		}
	}
	return nil
}

// report prints the median of each period that was finished. After a whole soak, it fails if a gauge has grown.
func (w *watch) report() (err error) {
	if w.readings == nil {
		return nil
	}
	finished := len(w.readings[len(w.readings)-1]) / perPeriod
	fmt.Printf("\n| %s, up to |", w.database)
	for p := range finished {
		fmt.Printf(" %s |", time.Duration(p+1)*w.period)
	}
	fmt.Printf(" Flat |\n|---|%s---|\n", strings.Repeat("--:|", finished))
	for i, g := range gauges() {
		over := func(first, count int) float64 {
			return slices.Sorted(slices.Values(w.readings[i][first*perPeriod:][:count*perPeriod]))[count*perPeriod/2]
		}
		fmt.Printf("| %s |", g.name)
		for p := range finished {
			fmt.Printf(" %.0f |", over(p, 1))
		}
		verdict := ""
		if finished == periods {
			early, late := over(earlyFrom, compared), over(periods-compared, compared)
			flat := late <= max(early*allowedGrowth+g.slack, g.fills)
			if verdict = met(flat); !flat {
				err = errors.Join(err, fmt.Errorf("%s: %s grew from %.0f to %.0f", w.database, g.name, early, late))
			}
		}
		fmt.Printf(" %s |\n", verdict)
	}
	return err
}
