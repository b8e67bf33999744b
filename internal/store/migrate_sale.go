package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"doorbuster/internal/shop"
)

// settleAfterwards says of format 1's sales what happens after them. Those that have ended leave their items open, as they did.
func (db *DB) settleAfterwards(ctx context.Context) error {
	now := time.Now()
	err := rewriteRows(ctx, db, sales, func(rows []*shop.Sale) (script []statement, _ error) {
		for _, sale := range rows {
			if sale.Afterwards != "" {
				continue
			}
			if sale.Afterwards = sale.DefaultAfterwards(); sale.Ended(now) {
				sale.Afterwards, sale.Paused = shop.SellRegular, false
			}
			script = append(script, sales.upsert(&db.dialect, sale))
		}
		return script, nil
	})
	if err != nil {
		return err
	}
	unsettled := func(o shop.Offer) bool { return o.Afterwards == "" }
	return rewriteRows(ctx, db, variants, func(rows []*shop.Variant) (script []statement, _ error) {
		for _, variant := range rows {
			if !slices.ContainsFunc(variant.Offers, unsettled) {
				continue
			}
			variant.Offers = slices.DeleteFunc(variant.Offers, func(o shop.Offer) bool { return o.Ended(now) })
			for i := range variant.Offers {
				variant.Offers[i].Afterwards = variant.Offers[i].DefaultAfterwards()
			}
			script = append(script, variants.upsert(&db.dialect, variant))
		}
		return script, nil
	})
}

// recountClaims counts format 1's orders as today's are counted: by mailbox, under the
// account that their guest became, and among their sale's held units.
func (db *DB) recountClaims(ctx context.Context) error {
	owners, err := db.accountsByOrder(ctx)
	if err != nil {
		return err
	}
	return rewriteRows(ctx, db, orders, func(rows []*shop.Order) ([]statement, error) {
		var passes, recounts []shop.Command[bool]
		for _, order := range rows {
			if len(order.Claims) == 0 || order.Email == "" {
				continue
			}
			on, owner := shop.OnOrder{ID: order.ID}, *cmp.Or(owners[order.ID], &shop.Buyer{Shopper: order.Shopper})
			passes = append(passes, shop.PassClaims{OnOrder: on, Owner: owner, Former: []shop.Mailbox{mailboxInFormat1(order.Email), mailboxInFormat1(owner.Email)}})
			for _, line := range order.Items {
				if line.Sale != 0 && order.Status == shop.Pending {
					recounts = append(recounts, shop.RecountOrder{OnOrder: on, Sale: line.Sale})
				}
			}
		}
		return nil, cmp.Or(db.applyAll(passes), db.applyAll(recounts))
	})
}

func mailboxInFormat1(email string) shop.Mailbox {
	local, domain, _ := strings.Cut(strings.ToLower(strings.TrimSpace(email)), "@")
	local, _, _ = strings.Cut(local, "+")
	return shop.Mailbox(local + "@" + domain)
}

// accountsByOrder returns the owner of each order that belongs to an account.
func (db *DB) accountsByOrder(ctx context.Context) (map[shop.ID]*shop.Buyer, error) {
	buyers, owners := map[shop.ShopperID]*shop.Buyer{}, map[shop.ID]*shop.Buyer{}
	err := db.read(ctx, accounts.selectFrom(), nil, accounts.scanner(func(a *shop.AccountRecord) { buyers[a.Shopper()] = new(a.Buyer()) }))
	if err != nil {
		return nil, err
	}
	return owners, db.read(ctx, "SELECT order_id, label FROM order_labels WHERE kind = 'shopper'", nil, func(rows *sql.Rows) error {
		var order shop.ID
		var owner shop.ShopperID
		err := rows.Scan(&order, &owner)
		if buyers[owner] != nil {
			owners[order] = buyers[owner]
		}
		return err
	})
}

// applyAll runs commands as one batch, for a migration, which has no lanes.
// It leaves no row in batches, by which a restored shop tells how old it is.
func (db *DB) applyAll(commands []shop.Command[bool]) error {
	if len(commands) == 0 {
		return nil
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Close()
	book := shop.NewBook(idSource(0, time.Now))
	book.SetClock(time.Now())
	err = tx.Load(book, func(keys *shop.Keys) {
		for _, command := range commands {
			command.Needs(keys)
		}
	}, false)
	for _, command := range commands {
		if err == nil {
			_, err = command.Apply(book)
		}
	}
	if err != nil || book.Changes() == 0 {
		return err
	}
	_, err = tx.session.commit(db.saves(book))
	return err
}
