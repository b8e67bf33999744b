// Bench measures Doorbuster beside the usual designs, on servers that it starts
// itself, and prints Markdown tables. It needs Linux and wrk.
//
//	go run ./bench                      every row
//	go run ./bench --list
//	go run ./bench hot-mysql --duration 3s --profiles /tmp/profiles
//	go run ./bench survey               every route, page and subcommand, one at a time
//	go run ./bench soak                 20 minutes of mixed traffic, in which nothing may pile up
//
// To add a measurement, add a subject and a row in rows.go.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Rows     []string      `arg:"" optional:"" help:"The rows to measure: all unless given."`
	List     bool          `help:"List the rows."`
	Duration time.Duration `default:"5s" help:"How long each load lasts, in whole seconds."`
	Profiles string        `type:"path" placeholder:"DIR" help:"Write a CPU profile of each Doorbuster process here, for go tool pprof."`
	Chart    string        `type:"path" placeholder:"FILE.svg" help:"Draw the rows hot-mysql, shopper-mysql, operator-mysql and pages-mysql as a chart."`
	Release  string        `default:"726bb78" placeholder:"COMMIT" help:"What the rows that compare with the release compare with."`
	Binaries string        `type:"existingdir" placeholder:"DIR" help:"Measure the doorbuster and baseline programs in this folder, instead of building them."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var commands struct {
		Measure options `cmd:"" default:"withargs" help:"Measure rows."`
		Survey  survey  `cmd:"" help:"Time every route, page and subcommand, in a new shop and in a large one."`
		Soak    soak    `cmd:"" help:"Keep a shop on each database under mixed traffic, and fail if anything piles up."`
	}
	parsed := kong.Parse(&commands, kong.Name("bench"), kong.BindTo(ctx, (*context.Context)(nil)))
	parsed.FatalIfErrorf(parsed.Run())
}

func (o options) Run(ctx context.Context) error {
	chosen, err := choose(rows(), o.Rows)
	switch {
	case err != nil:
		return err
	case o.Duration < time.Second || o.Duration > 10*time.Minute:
		return fmt.Errorf("--duration must be from 1s to 10m, not %s", o.Duration)
	case o.List:
		for _, row := range chosen {
			fmt.Printf("%-20s%s\n", row.id, row)
		}
		return nil
	}

	rig, err := newRig(ctx, o)
	if err != nil {
		return err
	}
	defer rig.close()
	var results results
	var measured []measuredRow
	var failures error
	for _, row := range chosen {
		if err := results.measure(ctx, rig, row); err != nil {
			fmt.Fprintln(os.Stderr, "FAILED:", err)
			failures = errors.Join(failures, err) // one row must not cost the whole run
		} else {
			measured = append(measured, measuredRow{row, results.of(row.subject), results.of(row.against)})
		}
		if ctx.Err() != nil {
			break
		}
	}
	results.print(measured)
	if o.Chart != "" {
		failures = errors.Join(failures, writeChart(o.Chart, measured))
	}
	return failures
}

// A shared machine's speed drifts, so a row takes over a sample only if it is no older than this.
const sampleLife = 30 * time.Second

// measure adds those of a row's subjects that have not just been measured.
func (r *results) measure(ctx context.Context, rig *rig, row row) error {
	for _, subject := range []*subject{row.against, row.subject} {
		if known := r.of(subject); subject == nil || subject.prelude || known != nil && time.Since(known.endedAt) < sampleLife {
			continue
		}
		sample, err := rig.measure(ctx, subject)
		if err != nil {
			return fmt.Errorf("%s: %w", subject.name, err)
		}
		sample.endedAt = time.Now()
		fmt.Fprintf(os.Stderr, "%8.0f/s  %s\n", sample.rate(), subject.name)
		if sample.prelude != nil {
			*r = append(*r, sample.prelude)
		}
		*r = append(*r, sample)
	}
	return nil
}

func choose(all []row, ids []string) (chosen []row, err error) {
	if len(ids) == 0 {
		return all, nil
	}
	for _, id := range ids {
		i := slices.IndexFunc(all, func(r row) bool { return r.id == id })
		if i < 0 {
			return nil, fmt.Errorf("there is no row %q; --list shows them", id)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}
