package main

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"os"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"doorbuster/internal/api"
	"doorbuster/internal/app"
	"doorbuster/internal/challenge"
	"doorbuster/internal/shop"
	"doorbuster/internal/web/console"
)

// drainFor is longer than a command can take, and shorter than the 30 s that
// Kubernetes allows between SIGTERM and SIGKILL.
const drainFor = 25 * time.Second

type serveCmd struct {
	httpsFlags
	dbFlag
	currencyFlag
	outsideFlags
	clusterFlags
	stripeFlags
	challengeFlags
	throttleFlags
	backupFlags
	CORSOrigin []api.Origin `name:"cors-origin" help:"A site whose pages may call the API, such as https://shop.example.com. Repeatable." placeholder:"ORIGIN"`

	APIKey   string     `name:"api-key" help:"An admin key of 24 characters or more. Give it in the environment: other users can see flags." placeholder:"KEY"`
	Scratch  bool       `help:"Mark a new shop as holding no real data, so that it can be rehearsed against. This cannot be undone."`
	LogLevel slog.Level `default:"info" help:"debug, info, warn or error."`
}

func (c *serveCmd) config() app.Config {
	config := app.Config{DB: c.DB, APIKey: c.APIKey, SetUp: shop.SetUp{Currency: c.currency(), Scratch: c.Scratch}}
	config.Outside, config.Stripe = c.outside(), c.stripe()
	config.Challenge = challenge.Config(c.challengeFlags)
	config.Throttles = c.throttles()
	config.Backups = app.Backups(c.backupFlags)
	config.Outside.PublicURL = cmp.Or(config.Outside.PublicURL, c.publicURL())
	config.Cluster = c.cluster()
	config.Outside.OwnTLS = len(c.Domain) > 0
	return config
}

func (c *serveCmd) Run(ctx context.Context) error {
	log := slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel}))
	_, _ = memlimit.Set() // 90% of the container's limit; without one, Go's default stands
	config := c.config()
	config.Log = log
	return withShop(ctx, config, func(shopApp *app.App) error {
		listener, err := c.listen(ctx, log)
		if err != nil {
			return err
		}
		if keys, err := shopApp.Keys(ctx); err == nil && len(keys) == 0 && c.APIKey == "" {
			log.Warn("the shop has no operator key; make one with: doorbuster key create")
		}
		shopApp.ListeningOn(listener.Addr())
		offerConsole(ctx, shopApp, log)
		return serve(ctx, shopApp, listener, log, console.Options{}, c.CORSOrigin...)
	})
}

// serve runs a shop until ctx ends, and then answers what it has accepted.
func serve(ctx context.Context, shopApp *app.App, listener net.Listener, log *slog.Logger, options console.Options, origins ...api.Origin) error {
	shopApp.ListeningOn(listener.Addr())
	shopApp.StartUpkeep()
	server := api.NewServer(api.AllowOrigins(api.New(shopApp, log, version(), pages(shopApp, log, options)), origins), log)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	log.Info("listening", "address", listener.Addr().String(), "version", version())

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	log.Info("stopping")
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainFor)
	defer cancel()
	return server.Shutdown(drain)
}
