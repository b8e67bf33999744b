package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"doorbuster/internal/api"
	"doorbuster/internal/app"
	"doorbuster/internal/challenge"
	"doorbuster/internal/shop"
	"doorbuster/internal/telemetry"
	"doorbuster/internal/web"
)

type serveCmd struct {
	httpsFlags
	shopFlags
	Role        web.Roles `enum:"catalog,checkout,console,background" help:"Run only these parts, of ${enum}. All unless set." placeholder:"ROLE"`
	SharedQueue int       `default:"32768" help:"With several shops in the file: the places in each kind of lane that those with shared capacity draw on."`
	tracingFlags
	LogLevel slog.Level `default:"info" help:"debug, info, warn or error."`
}

// shopFlags are what each of a process's shops has for itself.
type shopFlags struct {
	dbFlag
	currencyFlag
	siteFlags
	clusterFlags
	gatewayFlags
	challengeFlags
	throttleFlags
	bulkheadFlags
	backupFlags
	CORSOrigin []api.Origin `name:"cors-origin" help:"A site whose pages may call the API, such as https://shop.example.com. Repeatable." placeholder:"ORIGIN"`

	APIKey  string `name:"api-key" help:"An admin key of 24 characters or more. Give it in the environment: other users can see flags." placeholder:"KEY"`
	Scratch bool   `help:"Mark a new shop as holding no real data, so that it can be rehearsed against. This cannot be undone."`
}

func (c *serveCmd) config(f *shopFlags, log *slog.Logger) app.Config {
	config := app.Config{DB: f.DB, SecretKey: cmp.Or(f.SecretKey, c.SecretKey), APIKey: f.APIKey, Log: log, SetUp: shop.SetUp{Currency: f.currency(), Scratch: f.Scratch}}
	f.configure(&config)
	config.Gateways = f.byName()
	config.PublicURL, config.OwnTLS = cmp.Or(f.PublicURL, c.publicURL()), len(c.Domain) > 0
	config.Challenge = challenge.Config(f.challengeFlags)
	config.Cluster, config.Bulkheads = f.cluster(), f.bulkheads()
	config.Throttles, config.Backups = f.throttles(), app.Backups(f.backupFlags)
	if len(f.TrustedProxy) == 0 { // a process's shops share its listener, and so whatever is in front of that
		config.Throttles.TrustedProxies = c.TrustedProxy
	}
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
	config := c.config(&c.shopFlags, n.log)
	if err := requireProxy(config); err != nil {
		return err
	}
	return withShop(ctx, config, func(shopApp *app.App) error {
		listener, err := c.listen(ctx, c.TrustedProxy, n.log)
		if err != nil {
			return err
		}
		return n.serve(ctx, listener, n.open(ctx, shopApp, &c.shopFlags, listener.Addr()))
	})
}
