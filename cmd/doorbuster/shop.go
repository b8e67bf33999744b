package main

import (
	"context"
	"errors"
	"strings"

	"doorbuster/internal/app"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

// dbFlag is shared by the subcommands that work on a shop.
type dbFlag struct {
	DB string `name:"db" default:"${db}" help:"A SQLite path, or mysql://user:password@host:port/name." placeholder:"PATH|URL"`
}

// currencyFlag is shared by the subcommands that can give a shop its first prices.
type currencyFlag struct {
	Currency string `help:"The shop's currency: USD unless set. Fixed once the shop has prices." placeholder:"CODE"`
}

func (f currencyFlag) currency() shop.Currency { return shop.Currency(strings.ToUpper(f.Currency)) }

// withShop opens a shop for as long as use runs. Unless the config has a
// logger, only warnings are logged.
func withShop(ctx context.Context, config app.Config, use func(*app.App) error) error {
	if config.Log == nil {
		config.Log = warnings()
	}
	shopApp, err := app.Open(ctx, config)
	if err != nil {
		return err
	}
	return errors.Join(use(shopApp), shopApp.Close())
}

// withExistingShop is for subcommands to which a mistyped name must not look like an empty shop.
func withExistingShop(ctx context.Context, name string, use func(*app.App) error) error {
	db, err := store.OpenExisting(ctx, name)
	if err != nil {
		return err
	}
	if err := db.Close(); err != nil {
		return err
	}
	return withShop(ctx, app.Config{DB: name}, use)
}
