package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	soakProducts = 100 // few enough for the caches to fill during the warm-up
	mostVisitors = 1000
	settleWithin = 30 * time.Second
)

// A soak keeps a shop on each database under light, mixed traffic, and fails if anything piles up.
type soak struct {
	Duration time.Duration `default:"20m" help:"How long the traffic lasts."`
	Rate     int           `default:"8" help:"Visits a second to each shop. Each ends in an order."`
	Binaries string        `type:"existingdir" placeholder:"DIR" help:"Soak the doorbuster program in this folder, instead of building it."`
}

func (s soak) Run(ctx context.Context) error {
	switch {
	case s.Duration < time.Minute || s.Duration > 7*24*time.Hour:
		return fmt.Errorf("--duration must be from 1m to 168h, not %s", s.Duration)
	case s.Rate < 1 || s.Rate > mostVisitors:
		return fmt.Errorf("--rate must be from 1 to %d, not %d", mostVisitors, s.Rate)
	}
	rig, err := newRig(ctx, options{Duration: s.Duration, Binaries: s.Binaries})
	if err != nil {
		return err
	}
	defer rig.close()

	watches := []*watch{{database: "SQLite"}, {database: "MySQL"}}
	shops, ctx := errgroup.WithContext(ctx)
	for _, w := range watches {
		shops.Go(func() error {
			_, err := rig.measure(ctx, &subject{
				mysql: w.database == "MySQL", products: soakProducts, flags: []string{"--webhook-allow=127.0.0.1/32"},
				drive: func(ctx context.Context, t *trial) (*sample, error) { return new(sample), s.drive(ctx, t, w) },
			})
			if err != nil {
				return fmt.Errorf("%s: %w", w.database, err)
			}
			return nil
		})
	}
	err = shops.Wait()
	for _, w := range watches {
		err = errors.Join(err, w.report())
	}
	return err
}

func (s soak) drive(ctx context.Context, t *trial, w *watch) error {
	var received atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { received.Add(1) }))
	defer receiver.Close()
	if _, err := t.call(ctx, "POST /webhooks", fmt.Sprintf(`{"url":%q}`, receiver.URL)); err != nil {
		return err
	}
	visits := s.Rate * int(s.Duration.Seconds())
	traffic, during := errgroup.WithContext(ctx)
	traffic.Go(func() error { return w.follow(during, t) })
	traffic.Go(func() error { return t.sendVisitors(during, visits, s.Rate) })
	if err := traffic.Wait(); err != nil {
		return err
	}
	t.told = int64(visits)

	if err := t.settle(ctx); err != nil {
		return err
	}
	if received.Load() < 2*t.told { // each order was placed, and then ended one way or another
		return fmt.Errorf("only %d events were delivered for %d orders", received.Load(), visits)
	}
	if err := t.audit(ctx); err != nil {
		return err
	}
	cpu, err := t.server.cpu()
	fmt.Fprintf(os.Stderr, "%s: %d orders, %d events delivered, %.0f%% of a core; the audit is clean\n",
		w.database, visits, received.Load(), 100*cpu.Seconds()/s.Duration.Seconds())
	return err
}

func (t *trial) sendVisitors(ctx context.Context, visits, perSecond int) error {
	visitors, ctx := errgroup.WithContext(ctx)
	visitors.SetLimit(mostVisitors)
	began := time.Now()
	for n := 0; n < visits && ctx.Err() == nil; n++ {
		time.Sleep(time.Until(began.Add(time.Duration(n) * time.Second / time.Duration(perSecond))))
		visitors.Go(func() error { return (&visitor{trial: t, ctx: ctx, number: n}).shop() })
	}
	return visitors.Wait()
}

// settle waits until every order has ended, and nothing is left to do about any.
func (t *trial) settle(ctx context.Context) error {
	const query = `SELECT (SELECT COUNT(*) FROM orders WHERE status = 'pending'), (SELECT COUNT(*) FROM refunds WHERE status = 'pending'),
		(` + waitingBundles + `) + (` + dueTasks + `), (SELECT COUNT(*) FROM attention)`
	began := time.Now()
	return poll(func() (bool, error) {
		var held, refunds, work, stuck int
		err := t.db.QueryRowContext(ctx, query, time.Now().UnixMilli()).Scan(&held, &refunds, &work, &stuck)
		settled := held+refunds+work+stuck == 0
		if err == nil && !settled && time.Since(began) > settleWithin {
			err = fmt.Errorf("%s after the last visit, %d orders and %d refunds are pending, %d bundles and tasks wait, and %d items need attention",
				settleWithin, held, refunds, work, stuck)
		}
		return settled, err
	})
}
