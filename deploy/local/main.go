// Local runs the topology of deploy/compose.yaml as processes on this machine,
// on scratch data, until it is interrupted. It needs Linux.
//
//	go run ./deploy/local [--listen 127.0.0.1:8080] [-- flags for doorbuster serve]
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"doorbuster/test/support/topology"
)

type options struct {
	Listen string   `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Where Nginx listens."`
	Flags  []string `arg:"" optional:"" help:"Flags for doorbuster serve, after --."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var o options
	parsed := kong.Parse(&o, kong.Name("local"))
	parsed.FatalIfErrorf(o.run(ctx))
}

func (o options) run(ctx context.Context) error {
	fmt.Println("Starting Nginx, three nodes, a MySQL group and Redis with Sentinels. This takes about half a minute.")
	t, err := topology.Start(ctx, topology.Options{Listen: o.Listen, Flags: o.Flags})
	if err != nil {
		return err
	}
	defer t.Stop()
	fmt.Printf(`
Shop          %s
Operator key  %s
Logs          %s/*.log

For subcommands, such as doorbuster operator add, which prints a link to the console:
export DOORBUSTER_DB='%s' DOORBUSTER_SECRET_KEY=%s

Ctrl-C stops everything and deletes the data.
`, t.URL, t.APIKey, t.Dir, t.DatabaseURL(t.MySQL...), t.SecretKey)
	<-ctx.Done()
	return nil
}
