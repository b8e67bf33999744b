package app

import (
	"context"

	"doorbuster/internal/shop"
)

// Profile returns this node's copy of the settings and catalog version, which
// is at most about half a second old. It is shared, so do not change it.
func (a *App) Profile() *shop.Profile { return a.profile() }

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
