package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"reflect"
	"regexp"
	"slices"
	"testing"
	"time"

	"doorbuster/internal/shop"
	"doorbuster/test/support/testdb"
)

// A spy is a database's one connection, and tells of each query before it is run.
type spy struct {
	driver.Conn
	tell func(query string, args []any)
}

func (s spy) Connect(context.Context) (driver.Conn, error) { return s, nil }
func (spy) Driver() driver.Driver                          { return nil }

func (s spy) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = arg.Value
	}
	s.tell(query, values)
	return s.Conn.(driver.QueryerContext).QueryContext(ctx, query, args)
}

// sample returns an argument with which a query has something to look for.
func sample(of reflect.Type) reflect.Value {
	value := reflect.New(of).Elem()
	switch {
	case of == reflect.TypeFor[time.Time]():
		value.Set(reflect.ValueOf(time.Now().AddDate(0, -3, 0)))
	case of.Kind() == reflect.String:
		value.SetString("buyer@example.com")
	case value.CanInt():
		value.SetInt(50)
	case of.Kind() == reflect.Slice:
		value.Set(reflect.Append(value, sample(of.Elem())))
	case of.Kind() == reflect.Pointer:
		value.Set(reflect.New(of.Elem()))
	}
	return value
}

// readEverything calls each method that takes a context, so that a new one cannot be forgotten, and then some with their filters.
func readEverything(ctx context.Context, db *DB) {
	for method, call := range reflect.ValueOf(db).Methods() {
		if call.Type().NumIn() == 0 || call.Type().In(0) != reflect.TypeFor[context.Context]() ||
			slices.Contains([]string{"Audit", "Backup", "Bytes", "LoadUnlocked", "Server", "Unlabel"}, method.Name) {
			continue
		}
		args := []reflect.Value{reflect.ValueOf(ctx)}
		for i := 1; i < call.Type().NumIn(); i++ {
			args = append(args, sample(call.Type().In(i)))
		}
		if call.Type().IsVariadic() {
			call.CallSlice(args)
		} else {
			call.Call(args)
		}
	}
	// Only the queries matter, and the spy has run each of those.
	_ = db.Unlabel(ctx, []*shop.Order{{Email: "buyer@example.com"}}, []shop.ShopperID{"customer:0"})
	for _, status := range []shop.Status{"", shop.Pending, shop.Confirmed} {
		_, _ = db.OrdersAfter(ctx, OrderSelection{Status: status}, 1, 50)
		for _, filter := range []OrderFilter{{}, {Search: "ann lee"}, {Email: "buyer@example.com"}, {Sale: new(shop.Sale)}, {UpdatedSince: time.Now()}, {WithRefund: true}, {Shopper: "customer:0"}, {Reference: "ref-0"}, {Shopper: "customer:0", Reference: "ref-0"}} {
			filter.Status = status
			_, _ = db.Orders(ctx, filter, 0, 50)
		}
	}
	for _, filter := range []shop.ProductFilter{{Category: "apron"}, {Search: "blue apron"}, {Search: "blue", Category: "apron"}} {
		_, _ = db.Places(ctx, filter, Place{}, 50)
	}
}

func TestNoQueryScansOrSortsATableThatGrows(t *testing.T) {
	db, err := Open(t.Context(), testdb.SQLite(t), testdb.SecretKey)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	plain := db.readers
	defer plain.Close()
	conn, err := plain.Driver().Open(sqliteURI(db.File()) + sqliteReaders)
	if err != nil {
		t.Fatal(err)
	}

	// SQLite has no statistics here, and so plans for an empty table as for a full one.
	costly := regexp.MustCompile(`^SCAN \w+|TEMP B-TREE|AUTOMATIC|USING PRIMARY KEY \((kind|status)=\?\)`)
	bounded := regexp.MustCompile(`FROM (operator_keys|webhooks|outlets) ` + // the operator has few of these
		`|FROM orders ORDER BY id DESC LIMIT|FROM attention LIMIT|AS sample$|AS listed\)$` + // these stop at their limit
		`|FROM order_changes.* WHERE changed_at >= ` + // only what has changed since a client last asked
		`|FROM movement_spans WHERE moved_hour >= ` + // only the period that was asked for
		`|FROM images WHERE NOT EXISTS|FROM movements WHERE moved_at >= |SELECT payment_id FROM refunds WHERE status` + // after an upgrade, and after a restore
		`|FROM entries WHERE mailbox = ` + // for a request about personal data: two indexes would slow every entry
		`|FROM (member_lists|duplicate_searches|waitlists) |FROM subscriptions WHERE mailbox = ` + // a row for each sale or variant; one person's
		`|AS pending ON id = chosen`) // pending orders, of which there are no more than units in stock
	queries := 0
	db.readers = sql.OpenDB(spy{conn, func(query string, args []any) {
		queries++
		err := each(t.Context(), plain, "EXPLAIN QUERY PLAN "+query, args, func(rows *sql.Rows) error {
			var step string
			err := rows.Scan(new(int), new(int), new(int), &step)
			if costly.MatchString(step) && step != "SCAN CONSTANT ROW" && !bounded.MatchString(query) {
				t.Errorf("%s, in\n%s", step, query)
			}
			return err
		})
		if err != nil {
			t.Errorf("%v, in\n%s", err, query)
		}
	}})
	db.frequent = db.readers
	db.LimitReaders(1)
	if readEverything(t.Context(), db); queries < 80 {
		t.Errorf("only %d queries were seen", queries)
	}
}
