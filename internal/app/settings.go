package app

import (
	"context"

	"doorbuster/internal/commit"
	"doorbuster/internal/shop"
)

// Settings returns the shop's settings as last committed.
func (a *App) Settings(ctx context.Context) (shop.Settings, error) {
	profile, err := a.db.Profile(ctx)
	if err != nil {
		return shop.Settings{}, err
	}
	return profile.Settings, nil
}

// EditSettings changes the settings that a JSON object names.
func (a *App) EditSettings(ctx context.Context, object []byte) (shop.Settings, error) {
	return commit.Run(ctx, a.inventory, shop.EditPolicy{JSON: string(object)})
}

// SetCurrency changes the currency of a shop that has no prices yet.
func (a *App) SetCurrency(ctx context.Context, currency shop.Currency) error {
	_, err := commit.Run(ctx, a.inventory, shop.SetUp{Currency: currency})
	return err
}

// Legal returns the terms and the privacy notice.
func (a *App) Legal(ctx context.Context) (shop.Legal, error) { return a.db.Legal(ctx) }

// SetLegal replaces the terms and the privacy notice.
func (a *App) SetLegal(ctx context.Context, legal shop.Legal) error {
	if err := legal.Validate(); err != nil {
		return err
	}
	if err := a.db.SetLegal(legal); err != nil {
		return err
	}
	// An edit, even of nothing, raises the catalog version, which leaves cached pages behind on every node.
	_, err := a.EditSettings(ctx, []byte("{}"))
	return err
}
