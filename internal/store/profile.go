package store

import (
	"context"
	"errors"

	"doorbuster/internal/shop"
)

var profiles = table[shop.ID, shop.Profile]{
	name:    "profile",
	columns: "id, catalog_version, webhooks, settings",
	fields:  func(p *shop.Profile) []any { return []any{&p.ID, &p.CatalogVersion, &p.Webhooks, asJSON(&p.Settings)} },
	key:     func(p *shop.Profile) shop.ID { return p.ID },
	// A setting that the stored row does not mention has its default.
	blank: func() *shop.Profile { return &shop.Profile{Settings: shop.DefaultSettings()} },
}

// Profile returns the shop's settings and catalog version.
func (db *DB) Profile(ctx context.Context) (*shop.Profile, error) {
	return profiles.get(ctx, db, shop.ProfileID, errors.New("the profile table has lost its row"))
}
