package test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// A badInput is a request, the problem that it must get, and what that problem's detail must name.
type badInput struct {
	request request
	code    outcome
	naming  string
}

func badInputs() []badInput {
	rawOrder := func(items string) request {
		return postRaw("/orders", `{"email": "buyer@example.com", "items": `+items+`}`)
	}
	var manyLines []Item
	for i := range 251 {
		manyLines = append(manyLines, Item{fmt.Sprint(i), 1})
	}
	return []badInput{
		{order("cap", 0), "invalid", "quantity"},
		{order("cap", -1), "invalid", "quantity"},
		{order("cap", math.MaxInt64), "invalid", "quantity"},
		{order("cap", math.MinInt64), "invalid", "quantity"},
		{order("cap", 1_000_000_000), "sold_out", "cap"},
		{rawOrder(`[{"sku": "cap", "quantity": 99999999999999999999}]`), "invalid", "quantity"},
		{rawOrder(`[{"sku": "cap", "quantity": 1.5}]`), "invalid", "quantity"},
		{rawOrder(`[{"sku": "cap", "quantity": "1"}]`), "invalid", "quantity"},
		{rawOrder(`[{"sku": "cap"}]`), "invalid", "quantity"},
		{deduct("cap", 0), "invalid", "quantity"},
		{deduct("cap", -1), "invalid", "quantity"},
		{adjust("cap", 0), "invalid", "delta"},
		{adjust("cap", math.MaxInt64), "invalid", "delta"},
		{adjust("cap", math.MinInt64), "invalid", "delta"},
		{adjust("cap", 1_000_000_000_000), "invalid", "more than"},
		{setAvailable("cap", -1, 0), "invalid", "available"},
		{post("/inventory/adjust", object{"sku": "cap", "available": 5}), "invalid", "expected_available"},

		{order("gold", 2), "invalid", "total"},
		{order("gold", 18_447), "invalid", "total"}, // wraps round to a small positive number
		{orderOf(Item{"gold", 1}, Item{"cap", 1}), "invalid", "total"},
		{product("dear", "dear", math.MaxInt64, 1), "invalid", "price"},
		{product("dear", "dear", -1, 1), "invalid", "price"},
		{product("dear", "dear", 1, -1), "invalid", "stock"},

		{orderOf(Item{"cap", 1}, Item{"cap", 1}), "invalid", "two lines"},
		{orderOf(), "invalid", "items"},
		{rawOrder(`[null]`), "invalid", "sku"},
		{orderOf(manyLines...), "invalid", "250"},
		{orderOf(Item{"cap", 1}, Item{"nothing", 1}), "not_found", "nothing"},
		{deduct("nothing", 1), "not_found", "nothing"},
		{adjust("nothing", 1), "not_found", "nothing"},
		{inventory("nothing"), "not_found", "nothing"},
		{order("CAP", 1), "not_found", "CAP"},
		{order("cap' OR '1'='1", 1), "not_found", "cap' OR"},
		{order("cap ", 1), "invalid", "space"},
		{order("cap\x00", 1), "invalid", "control character"},
		{order(strings.Repeat("é", 128), 1), "invalid", "255"},
		{inventory("cap\xff"), "invalid", "UTF-8"},
		{Order{ID: "latest"}.pay(), "not_found", "latest"},

		{order("cap", 1).with("email", "buyer"), "invalid", "email"},
		{order("cap", 1).with("hold_seconds", 0), "invalid", "hold_seconds"},
		{order("cap", 1).with("hold_seconds", math.MaxInt64), "invalid", "hold_seconds"},
		{order("cap", 1).keyed(strings.Repeat("k", 256)), "invalid", "Idempotency-Key"},
		{order("cap", 1).with("total", 1), "invalid", "total"},
		{rawOrder(`[{"sku": "cap", "quantity": 1, "price": 1}]`), "invalid", "price"},
		{rawOrder(`[{"sku": "cap", "quantity": 1, "quantity": 2}]`), "invalid", "quantity"},
		{adjust("cap", 1).with("reason", "found"), "invalid", "reason"},
		{rawOrder("[{\"sku\": \"\xff\", \"quantity\": 1}]"), "invalid", "UTF-8"},
		{rawOrder(strings.Repeat("[", 100_000)), "invalid", "items"},
		{postRaw("/orders", `{"email": `), "invalid", "JSON"},
		{postRaw("/orders", `[]`), "invalid", "object"},
		{postRaw("/orders", ``), "invalid", "body"},
		{get("/orders?limit=251"), "invalid", "limit"},
		{get("/orders?after=x"), "invalid", "after"},
		{get("/orders?status=lost"), "invalid", "status"},
		{get("/nothing"), "not_found", "/nothing"},

		{order("cap", 1).with("reference", strings.Repeat("x", 256<<10)), "too_large", "262144"},
		{product("big", "big", 1, 1).with("description", strings.Repeat("x", 1<<20)), "too_large", "1048576"},
	}
}

func TestBadInputIsRefusedByNameAndHarmsNobody(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 1000)
		s.send(product("gold", "gold", 999_999_999_999_999, 20_000)).want(t, isCreated)

		// Each goes beside a good order, so that those which get as far as a lane share its batches.
		inputs := badInputs()
		var requests []request
		for _, input := range inputs {
			requests = append(requests, input.request, order("cap", 1))
		}
		answers := s.together(requests...)

		var good replies
		for i, input := range inputs {
			if r := answers[2*i]; r.outcome() != input.code || !strings.Contains(decode[problem](t, r).Detail, input.naming) {
				t.Errorf("input %d: want %s that names %q, got %v", i, input.code, input.naming, r)
			}
			good = append(good, answers[2*i+1].want(t, isCreated))
		}
		s.wantExactly(t, good)
		s.wantStock(t, "cap", Stock{Available: 1000 - int64(len(good)), Held: int64(len(good))})
		s.wantStock(t, "gold", Stock{Available: 20_000})
		s.together(inventory("dear"), inventory("big")).want(t, refused("not_found", 2))
	})
}

func TestAnyTextIsASKUOfItsOwn(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		skus := []string{
			"cafe", "CAFE", "caf\u00e9", "cafe\u0301", "帽子", "قبعة", "шапка", "🧢", "🧣", "1", "01", "1.0", "1e0", "null",
			"it's", `12"`, `back\`, `back\\`, `\'; SELECT 1; --`, "?", "%", "_", "a/b", "a%2Fb", "a b", "a+b", "#1", "<b>&amp;",
			strings.Repeat("帽", 85),
		}
		var variants []object
		var items []Item
		for i, sku := range skus {
			variants = append(variants, object{"sku": sku, "price": unitPrice, "stock": 100})
			items = append(items, Item{sku, int64(i + 1)})
		}
		s.send(post("/products", object{"handle": "odd", "title": `It's "odd" \ 奇`, "variants": variants})).want(t, isCreated)

		placed := s.place(orderOf(items...))
		if paid := read[Order](s, placed.pay()); !slices.Equal(paid.Items, items) {
			t.Errorf("the order came back from the database with %v, want %v", paid.Items, items)
		}
		for _, item := range items {
			s.wantStock(t, item.SKU, Stock{Available: 100 - item.Quantity, Sold: item.Quantity})
		}
	})
}

func TestOrderThatTheDatabaseRejectsFailsAlone(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 100)
		reject := "WHEN NEW.email = 'bad@example.com' BEGIN SELECT RAISE(ABORT, 'a private cause'); END"
		if s.onMySQL() {
			reject = "IF NEW.email = 'bad@example.com' THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'a private cause'; END IF"
		}
		_, err := s.database().Exec("CREATE TRIGGER reject BEFORE INSERT ON orders FOR EACH ROW " + reject)
		check(t, err)

		good := order("cap", 1)
		answers := s.atOnce(10, good, good, good.with("email", "bad@example.com"), good, good)

		answers.want(t, created(40), refused("internal", 10))
		for _, r := range answers {
			if strings.Contains(string(r.body), "private") {
				t.Fatalf("the database's own error was shown: %v", r)
			}
		}
		s.wantExactly(t, answers.byOutcome()[isCreated])
		s.wantStock(t, "cap", Stock{Available: 60, Held: 40})
	})
}
