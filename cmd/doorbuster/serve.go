package main

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"os"
	"reflect"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/alecthomas/kong"

	"doorbuster/internal/api"
	"doorbuster/internal/app"
	"doorbuster/internal/challenge"
	"doorbuster/internal/shop"
	"doorbuster/internal/telemetry"
	"doorbuster/internal/web/console"
)

// drainFor is longer than a command can take, and shorter than the 30 s that
// Kubernetes allows between SIGTERM and SIGKILL.
const drainFor = 25 * time.Second

type serveCmd struct {
	httpsFlags
	shopFlags
	Role        api.Roles `enum:"catalog,checkout,console,background" help:"Run only these parts, of ${enum}. All unless set." placeholder:"ROLE"`
	SharedQueue int       `default:"32768" help:"With several shops in the file: the places in each kind of lane that those with shared capacity draw on."`
	tracingFlags
	LogLevel slog.Level `default:"info" help:"debug, info, warn or error."`
}

// shopFlags are what each of a process's shops has for itself.
type shopFlags struct {
	dbFlag
	currencyFlag
	outsideFlags
	clusterFlags
	stripeFlags
	challengeFlags
	throttleFlags
	bulkheadFlags
	backupFlags
	CORSOrigin []api.Origin `name:"cors-origin" help:"A site whose pages may call the API, such as https://shop.example.com. Repeatable." placeholder:"ORIGIN"`

	APIKey  string `name:"api-key" help:"An admin key of 24 characters or more. Give it in the environment: other users can see flags." placeholder:"KEY"`
	Scratch bool   `help:"Mark a new shop as holding no real data, so that it can be rehearsed against. This cannot be undone."`
}

func (c *serveCmd) config(f *shopFlags, log *slog.Logger) app.Config {
	config := app.Config{DB: f.DB, APIKey: f.APIKey, Log: log, SetUp: shop.SetUp{Currency: f.currency(), Scratch: f.Scratch}}
	config.Outside, config.Stripe = f.outside(), f.stripe()
	config.Outside.PublicURL, config.Outside.OwnTLS = cmp.Or(f.PublicURL, c.publicURL()), len(c.Domain) > 0
	config.Challenge = challenge.Config(f.challengeFlags)
	config.Cluster, config.Bulkheads = f.cluster(), f.bulkheads()
	config.Throttles, config.Backups = f.throttles(), app.Backups(f.backupFlags)
	return config
}

func (c *serveCmd) Run(ctx context.Context, root *cli) error {
	n := node{roles: c.Role}
	n.log = slog.New(telemetry.WithTraceIDs(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel})))
	_, _ = memlimit.Set() // 90% of the container's limit; without one, Go's default stands
	shops, err := root.Config.shops()
	if err != nil {
		return err
	}
	if n.spans, err = c.export().Start(ctx, version(), n.log); err != nil {
		return err
	}
	defer n.spans.Close()
	if shops != nil {
		return c.runSeveral(ctx, n, shops)
	}
	return withShop(ctx, c.config(&c.shopFlags, n.log), func(shopApp *app.App) error {
		listener, err := c.listen(ctx, n.log)
		if err != nil {
			return err
		}
		return n.serve(ctx, listener, n.open(ctx, shopApp, &c.shopFlags, listener.Addr()))
	})
}

func (c *serveCmd) runSeveral(ctx context.Context, n node, shops []*hostedShop) error {
	var defaults shopFlags
	if err := kong.ApplyDefaults(&defaults); err != nil {
		return err
	}
	if !reflect.DeepEqual(c.shopFlags, defaults) {
		n.log.Warn("a shop's setting, such as db or api-key, is given outside shops, where it applies to none of them")
	}
	shared, err := app.NewSharedQueues(c.SharedQueue)
	if err != nil {
		return err
	}
	listener, err := c.listen(ctx, n.log)
	if err != nil {
		return err
	}
	return c.host(ctx, n, shops, shared, listener)
}

// A node is what a process's shops have in common.
type node struct {
	log     *slog.Logger
	roles   api.Roles
	spans   *telemetry.Exporter
	console console.Options
}

// serve runs all of one shop until ctx ends, and then answers what it has accepted.
func serve(ctx context.Context, shopApp *app.App, listener net.Listener, log *slog.Logger, options console.Options) error {
	n := node{log: log, console: options}
	return n.serve(ctx, listener, n.start(shopApp, listener.Addr(), nil))
}

// open starts a real shop, and tells its operator how to get in.
func (n node) open(ctx context.Context, shopApp *app.App, flags *shopFlags, address net.Addr) http.Handler {
	handler := n.start(shopApp, address, flags.CORSOrigin)
	if keys, err := shopApp.Keys(ctx); err == nil && len(keys) == 0 && flags.APIKey == "" {
		n.log.Warn("the shop has no operator key; make one with: doorbuster key create")
	}
	if n.roles.Has(api.Console) {
		offerConsole(ctx, shopApp, n.log)
	}
	return handler
}

// start starts a shop's background jobs, and returns the handler of its requests.
func (n node) start(shopApp *app.App, address net.Addr, origins []api.Origin) http.Handler {
	shopApp.ListeningOn(address)
	shopApp.StartUpkeep(n.roles.Has(api.Background))
	return api.AllowOrigins(n.roles.Restrict(api.New(shopApp, n.log, version(), pages(shopApp, n.log, n.console))), origins)
}

// serve takes requests until ctx ends, and then answers what it has accepted.
func (n node) serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := api.NewServer(telemetry.Trace(handler, n.spans), n.log)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	n.log.Info("listening", "address", listener.Addr().String(), "version", version())

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	n.log.Info("stopping")
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainFor)
	defer cancel()
	return server.Shutdown(drain)
}
