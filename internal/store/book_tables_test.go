package store

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"doorbuster/internal/shop"
	"doorbuster/test/support/testdb"
)

func openShop(t *testing.T, name string) *DB {
	t.Helper()
	db, err := Open(t.Context(), name, testdb.SecretKey)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func emptyBook() *shop.Book {
	book := shop.NewBook(func() shop.ID { return 1 })
	book.SetClock(time.Now())
	return book
}

func TestATableThatIsNotListedIsRefused(t *testing.T) {
	for i, table := range bookTables {
		if checkListed(slices.Delete(slices.Clone(bookTables), i, i+1)) == nil {
			t.Errorf("a list without %s was accepted", table.name)
		}
	}
}

func TestTheManualGivesTheLockOrder(t *testing.T) {
	var names []string
	for _, table := range bookTables {
		if table.lock != nil {
			names = append(names, "`"+table.name+"`")
		}
	}
	page, err := os.ReadFile("../../docs/architecture.md")
	if order := strings.Join(slices.Compact(names), ", "); !strings.Contains(strings.Join(strings.Fields(string(page)), " "), order) {
		t.Errorf("docs/architecture.md should give the lock order as %s (%v)", order, err)
	}
}

func TestABatchThatLocksBackwardsFails(t *testing.T) {
	db := openShop(t, testdb.SQLite(t))
	tx, err := db.Begin()
	if err != nil {
		t.Fatal(err)
	}
	defer tx.Close()
	rounds := 0
	err = tx.Load(emptyBook(), func(keys *shop.Keys) {
		if keys.Variant("cap"); rounds > 0 {
			keys.Order(7)
		}
		rounds++
	}, false)
	if fault, ok := errors.AsType[*Fault](err); !ok || fault.Kind != BadData || !strings.Contains(err.Error(), "orders after variants") {
		t.Errorf("got %v", err)
	}
}

func TestARowThatWasNotLoadedIsNotTakenForMissing(t *testing.T) {
	book, deduct := emptyBook(), shop.Deduct{Item: shop.Item{SKU: "cap"}}
	deduct.Needs(book.Keys())
	defer func() {
		if cause, _ := recover().(string); !strings.Contains(cause, "not loaded") {
			t.Errorf("recovered %q", cause)
		}
	}()
	_, _ = deduct.Apply(book)
}

// queueSale stores a running sale of caps with a waiting room, and one shopper in it.
func queueSale(t *testing.T, db *DB) shop.ID {
	t.Helper()
	sale := &shop.Sale{ID: 5}
	sale.StartsAt, sale.EndsAt = time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	sale.Items, sale.WaitingRoom = []shop.SaleItem{{SKU: "cap"}}, &shop.WaitingRoom{AdmitPerSecond: 100}
	variant := &shop.Variant{SKU: "cap", Active: true, Offers: []shop.Offer{{Sale: sale.ID, SaleRules: sale.SaleRules}}}
	variant.Available = 3
	if err := db.write(sales.insert(sale), variants.insert(variant), rooms.insert(&shop.Room{Sale: sale.ID, Rules: sale.SaleRules, Joined: 1})); err != nil {
		t.Fatal(err)
	}
	return sale.ID
}

func TestRoundTripsOfABatch(t *testing.T) {
	db := openShop(t, testdb.SQLite(t))
	sale, ann := queueSale(t, db), shop.Buyer{Shopper: "ann"}
	order := func(buyer shop.Buyer, sku shop.SKU) func(*shop.Keys) {
		return shop.Once[shop.Order]{Key: "key", Command: shop.PlaceOrder{Checkout: shop.Checkout{Buyer: buyer}, Items: []shop.Item{{SKU: sku, Quantity: 1}}}}.Needs
	}
	join := shop.JoinQueue{Sale: 6, Buyer: ann}.Needs
	for name, c := range map[string]struct {
		needs  func(*shop.Keys)
		rounds int
	}{
		"an operator's order":       {order(shop.Buyer{Operator: true}, "plain"), 1},
		"a shopper's order":         {order(ann, "plain"), 1},
		"an order through a queue":  {order(ann, "cap"), 2},
		"joining a queue":           {join, 1},
		"an order beside a joining": {func(keys *shop.Keys) { join(keys); order(ann, "cap")(keys) }, 3},
		"admitting":                 {shop.Admit{Sale: sale}.Needs, 2},
	} {
		tx, err := db.Begin()
		if err != nil {
			t.Fatal(err)
		}
		rounds := 0
		err = db.load(emptyBook(), c.needs, locked, func(script []statement) error { rounds++; return tx.session.query(script) })
		if tx.Close(); err != nil || rounds != c.rounds {
			t.Errorf("%s is loaded in %d round trips, not %d: %v", name, rounds, c.rounds, err)
		}
	}
}

func TestARowThatIsLockedElsewhereCanStillBeRead(t *testing.T) {
	db := openShop(t, testdb.MySQL(t))
	admit, deduct := shop.Admit{Sale: queueSale(t, db), Demand: shop.Demand{Ready: 1}}, shop.Deduct{Item: shop.Item{SKU: "cap"}}
	load := func(needs func(*shop.Keys), skipLocked bool) *shop.Book {
		book := emptyBook()
		tx, err := db.Begin()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(tx.Close)
		if err := tx.Load(book, needs, skipLocked); err != nil {
			t.Fatal(err)
		}
		return book
	}
	load(deduct.Needs, false)
	book := load(func(keys *shop.Keys) { deduct.Needs(keys); admit.Needs(keys) }, true)
	if book.BlockedBy(deduct.Needs) == nil || book.BlockedBy(admit.Needs) != nil {
		t.Fatal("only the command that changes the variant should wait for it")
	}
	if _, err := admit.Apply(book); err != nil {
		t.Fatal(err)
	}
	if _, rooms, _ := book.Rooms.Dirty(); len(rooms) != 1 || rooms[0].Stopped != "" || rooms[0].Calls != 1 {
		t.Errorf("the room did not see the stock: %+v", rooms)
	}
}
