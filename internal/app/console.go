package app

import (
	"context"
	"strconv"
	"strings"
	"time"

	"doorbuster/internal/auth"
	"doorbuster/internal/commit"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

// startConsole runs the jobs that keep the console's pages from having to read every order.
func (a *App) startConsole(ctx context.Context) {
	a.every(ctx, indexEvery, "index orders by email", a.indexEmails)
	a.workReports(ctx)
	a.every(ctx, pruneEvery, "prune pulses", func(ctx context.Context) error {
		return a.db.PrunePulses(ctx, time.Now().Add(-2*liveWindow))
	})
}

// SetCurrency changes the currency of a shop that has no prices yet.
func (a *App) SetCurrency(ctx context.Context, currency shop.Currency) error {
	_, err := commit.Run(ctx, a.inventory, shop.SetUp{Currency: currency})
	return err
}

// StockOf returns some variants with their exact counts, in the order asked for.
func (a *App) StockOf(ctx context.Context, skus ...shop.SKU) ([]*shop.Variant, error) {
	found, err := a.db.VariantsBySKU(ctx, skus)
	if err != nil {
		return nil, err
	}
	variants := make([]*shop.Variant, len(skus))
	for i, sku := range skus {
		if variants[i] = found[sku]; variants[i] == nil {
			return nil, shop.NoVariant(sku)
		}
	}
	return variants, nil
}

// Movements returns a page of a variant's history, newest first.
func (a *App) Movements(ctx context.Context, sku shop.SKU, after string, limit int) (Page[*shop.Movement], error) {
	number, err := parseCursor(after)
	if err != nil {
		return Page[*shop.Movement]{}, err
	}
	found, err := a.db.Movements(ctx, sku, int64(number), limit+1)
	return pageOf(found, limit, func(m *shop.Movement) string { return strconv.FormatInt(m.Number, 10) }), err
}

// keyPatience is how long after a key was made its request can be repeated.
const keyPatience = 30 * time.Second

// CreateKeyOnce is CreateKey for a form. Its secret follows from the request's
// key and the operator's session, so a double click makes one key and shows it twice.
func (a *App) CreateKeyOnce(ctx context.Context, r *Request, session, name string, scope auth.Scope) (secret string, err error) {
	key, random, err := auth.NewKey(0, name, scope, time.Now())
	if err != nil {
		return "", err
	}
	if keys, err := a.db.Keys(ctx); err != nil {
		return "", err
	} else if len(keys) >= auth.MaxKeys {
		return "", tooManyKeys()
	}
	if key.ID, err = run(ctx, a.inventory, r, "create key", shop.ReserveID{}); err != nil {
		return "", err
	}
	if time.Since(store.MadeAt(key.ID)) > keyPatience {
		return "", shop.Refuse(shop.CodeConflict, "this form has made its key, whose secret cannot be shown again")
	}
	prefix, _, _ := strings.Cut(random, "_")
	secret = prefix + "_" + a.sessions.signer.Seal(keyPurpose, session+key.ID.String())
	key.Hash = auth.Hash(secret)
	return secret, a.db.AddKey(key)
}

const keyPurpose auth.Purpose = "key_"

// EditProductOnce is EditProduct under a key, for an edit that may add variants with their first stock.
func (a *App) EditProductOnce(ctx context.Context, r *Request, draft shop.ProductDraft) (shop.Listing, error) {
	return run(ctx, a.inventory, r, "edit product", shop.EditProduct{ProductDraft: a.sanitised(draft)})
}
