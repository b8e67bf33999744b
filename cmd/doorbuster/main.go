// Doorbuster is a cart, checkout and inventory service for flash sales. This
// package holds its flags and wiring, one file for each subcommand.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"doorbuster/internal/app"
	"doorbuster/internal/store"
)

type cli struct {
	Config     configFile `help:"A YAML file whose keys are these flags. Flags beat the environment, which beats the file." placeholder:"FILE"`
	CPUProfile string     `name:"cpu-profile" help:"Write a CPU profile here on exit, for go tool pprof." placeholder:"FILE"`

	Serve        serveCmd        `cmd:"" help:"Run the shop."`
	Demo         demoCmd         `cmd:"" help:"Open a sample shop with a live sale and test payments, on a scratch database."`
	Rehearse     rehearseCmd     `cmd:"" help:"Sell to a simulated crowd in a scratch shop, then check the books."`
	Audit        auditCmd        `cmd:"" help:"Check that every count and sum agrees."`
	Import       importCmd       `cmd:"" help:"Import products, stock, tracking numbers or transfers from a CSV or xlsx file."`
	Export       exportCmd       `cmd:"" help:"Write products, orders, shipments, the ledger or stock movements as CSV or xlsx."`
	Backup       backupCmd       `cmd:"" help:"Write a checked copy of a SQLite shop, while it goes on selling."`
	Copy         copyCmd         `cmd:"" help:"Move a whole shop from SQLite to MySQL."`
	Restored     restoredCmd     `cmd:"" help:"Close a shop that was restored by other means than a file from backup."`
	Reopen       reopenCmd       `cmd:"" help:"Say what a restored shop may be missing, and open it again."`
	ResetSecrets resetSecretsCmd `cmd:"" help:"Give a shop whose secret key is lost new secrets, and list what to connect again."`
	Doctor       doctorCmd       `cmd:"" help:"Check what could spoil a sale. Takes the flags of serve."`
	Customer     customerCmd     `cmd:"" help:"Export or erase a person's data."`
	Key          keyCmd          `cmd:"" help:"Create, list, revoke and confirm operator keys."`
	Operator     operatorCmd     `cmd:"" help:"Manage those who use the console, and their roles."`
	Version      versionCmd      `cmd:"" help:"Print the version."`
}

const (
	defaultDB     = "doorbuster.db"
	defaultListen = "127.0.0.1:9999"
)

// flagDefaults are the values that flags' tags share with the code.
func flagDefaults() kong.Vars {
	locks := app.DefaultLockTimes()
	return kong.Vars{
		"db": defaultDB, "listen": defaultListen, "lanes": strings.Join(app.LaneNames(), ", "),
		"lock_wait": locks.Wait.String(), "lock_lease": locks.Lease.String(), "cart_lock": locks.Cart.String(), "checkout_lock": locks.Checkout.String(),
	}
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "doorbuster:", err)
		os.Exit(1)
	}
}

func run() error {
	go paceCollector()
	ctx, stop := signal.NotifyContext(store.WithLog(context.Background(), warnings()), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills at once

	if err := unsetEmptyVariables(); err != nil {
		return err
	}
	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"--help"}
	}
	var flags cli
	parser := kong.Must(&flags,
		kong.Name("doorbuster"),
		kong.Description("Cart, checkout and inventory for flash sales."),
		flagDefaults(),
		kong.DefaultEnvars("DOORBUSTER"),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	command, err := parser.Parse(args)
	parser.FatalIfErrorf(err)
	return withCPUProfile(flags.CPUProfile, func() error { return command.Run() })
}
