package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/alecthomas/kong"

	"doorbuster/internal/api"
	"doorbuster/internal/app"
)

const (
	// A shop that cannot be opened is tried again after a pause that doubles.
	firstReopen, longestReopen = 250 * time.Millisecond, 10 * time.Second

	// The process is ready once it has tried each shop, or after this long.
	startFor = 10 * time.Second
)

func (c *serveCmd) runSeveral(ctx context.Context, n node, shops []*hostedShop) error {
	var defaults shopFlags
	if err := kong.ApplyDefaults(&defaults, flagDefaults()); err != nil {
		return err
	}
	defaults.SecretKey = c.SecretKey // serves the shops that have none
	for _, shop := range shops {
		if err := requireProxy(c.config(&shop.shopFlags, n.log)); err != nil {
			return fmt.Errorf("shop %s: %w", shop.name, err)
		}
	}
	if defaults.TrustedProxy = c.TrustedProxy; !reflect.DeepEqual(c.shopFlags, defaults) {
		n.log.Warn("a shop's setting, such as db or api-key, is given outside shops, where it applies to none of them")
	}
	shared, err := app.NewSharedQueues(c.SharedQueue)
	if err != nil {
		return err
	}
	listener, err := c.listen(ctx, c.TrustedProxy, n.log)
	if err != nil {
		return err
	}
	return c.host(ctx, n, shops, shared, listener)
}

// host serves several shops. Each opens by itself, so one whose database is
// down or hangs keeps no other closed, and joins them when it can.
func (c *serveCmd) host(ctx context.Context, n node, shops []*hostedShop, shared app.SharedQueues, listener net.Listener) error {
	var (
		sites   = map[string]*api.Site{}
		opening sync.WaitGroup
		tried   atomic.Int64
		apps    = make([]*app.App, len(shops))
	)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for i, shop := range shops {
		site, n := new(api.Site), n
		n.log = n.log.With("shop", shop.name)
		for _, host := range shop.Hosts {
			sites[host] = site
		}
		config := c.config(&shop.shopFlags, n.log)
		config.HideProcess = !shop.ProcessMetrics
		if shop.Capacity == "shared" {
			config.Bulkheads.Shared = shared
		}
		opening.Go(func() {
			done := sync.OnceFunc(func() { tried.Add(1) })
			if apps[i] = retryOpening(ctx, config, done); apps[i] != nil {
				site.Open(n.open(ctx, apps[i], &shop.shopFlags, listener.Addr()))
				n.log.Info("the shop is open", "hosts", shop.Hosts)
			}
			done()
		})
	}

	began := time.Now()
	err := n.serve(ctx, listener, api.ByHost(sites, func() bool { return tried.Load() == int64(len(shops)) || time.Since(began) > startFor }))
	stop()
	opening.Wait()
	return errors.Join(err, closeAll(apps))
}

// retryOpening returns nil only once ctx has ended. It logs a cause when it changes.
func retryOpening(ctx context.Context, config app.Config, failed func()) *app.App {
	for pause, said := firstReopen, ""; ; pause = min(2*pause, longestReopen) {
		shopApp, err := app.Open(ctx, config)
		if err == nil {
			return shopApp
		}
		if failed(); err.Error() != said && ctx.Err() == nil {
			said = err.Error()
			config.Log.Error("the shop cannot be opened, and will be tried again", "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
	}
}

// closeAll closes shops together, so that a slow one takes none of the others' time.
func closeAll(apps []*app.App) error {
	failures := make([]error, len(apps))
	var closing sync.WaitGroup
	for i, shopApp := range apps {
		if shopApp != nil {
			closing.Go(func() { failures[i] = shopApp.Close() })
		}
	}
	closing.Wait()
	return errors.Join(failures...)
}
