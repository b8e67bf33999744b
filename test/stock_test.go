package test

import (
	"slices"
	"testing"
)

func TestLastUnitsAreNeverSoldTwice(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 10)
		results := s.atOnce(200, order("cap", 1))
		results.want(t, created(10), refused("sold_out", 190))
		s.wantStock(t, "cap", Stock{Held: 10})
		s.wantExactly(t, results.byOutcome()[isCreated])
	})
}

func TestDeductionsAndOrdersShareOneStock(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 40)
		got := s.atOnce(50, order("cap", 1), deduct("cap", 1)).wantOnly(t, isCreated, isOK, "sold_out")
		s.wantStock(t, "cap", Stock{Held: int64(len(got[isCreated])), Sold: int64(len(got[isOK]))})
		if len(got["sold_out"]) != 60 {
			t.Errorf("%d were refused, want 60", len(got["sold_out"]))
		}
	})
}

func TestNobodyIsRefusedWhileThereIsPlenty(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 10_000)
		results := make(replies, 500)
		inParallel(50, func(buyer int) {
			for i := range 10 {
				results[buyer*10+i] = s.send(order("cap", 1))
			}
		})
		results.want(t, created(500))
		s.wantStock(t, "cap", Stock{Available: 9_500, Held: 500})
		s.wantExactly(t, results)
	})
}

func bothWays(items ...Item) []request {
	backwards := slices.Clone(items)
	slices.Reverse(backwards)
	return []request{orderOf(items...), orderOf(backwards...)}
}

func TestOppositeLineOrdersDoNotDeadlock(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		skus := []string{"a", "b", "c"}
		for _, sku := range skus {
			s.stock(sku, 200)
		}
		s.atOnce(100, bothWays(Item{"a", 1}, Item{"b", 1}, Item{"c", 1})...).want(t, created(200))
		for _, sku := range skus {
			s.wantStock(t, sku, Stock{Held: 200})
		}
	})
}

func TestOrderTakesAllItsLinesOrNone(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("a", 200)
		s.stock("b", 50)
		s.stock("c", 200)
		s.atOnce(100, bothWays(Item{"a", 1}, Item{"b", 1}, Item{"c", 1})...).want(t, created(50), refused("sold_out", 150))
		s.wantStock(t, "a", Stock{Available: 150, Held: 50})
		s.wantStock(t, "b", Stock{Held: 50})
		s.wantStock(t, "c", Stock{Available: 150, Held: 50})
	})
}

func TestSoldOutSaysWhatIsLeftOfWhich(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 5)
		s.stock("scarf", 2)
		wantLeft := func(r request, left int64) {
			t.Helper()
			answer := s.send(r).want(t, "sold_out")
			if p := decode[problem](t, answer); p.SKU != "scarf" || p.Available == nil || *p.Available != left {
				t.Errorf("want scarf with %d available, got %v", left, answer)
			}
		}
		wantLeft(orderOf(Item{"cap", 1}, Item{"scarf", 3}), 2)
		s.send(deduct("scarf", 2)).want(t, isOK)
		wantLeft(deduct("scarf", 1), 0)
	})
}

func TestEditingAProductDoesNotBringSoldUnitsBack(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.send(product("cap", "cap-red", unitPrice, 20)).want(t, isCreated)
		s.send(deduct("cap-red", 15)).want(t, isOK)

		s.send(patch("/products/cap", object{"description": "Now in wool"})).want(t, isOK)
		s.send(patch("/variants/cap-red", object{"price": 2500})).want(t, isOK)
		s.send(patch("/variants/cap-red", object{"stock": 20})).want(t, "invalid")
		s.send(product("cap", "cap-red", unitPrice, 20)).want(t, "conflict")
		s.send(product("another-cap", "cap-red", unitPrice, 20)).want(t, "conflict")
		s.send(setAvailable("cap-red", 25, 20)).want(t, "conflict")
		s.wantStock(t, "cap-red", Stock{Available: 5, Sold: 15})

		s.send(adjust("cap-red", 5)).want(t, isOK)
		s.wantStock(t, "cap-red", Stock{Available: 10, Sold: 15})

		eventually(t, "the edits show", func() bool {
			p := read[Product](s, get("/products/cap"))
			return p.Description == "Now in wool" && slices.Equal(p.Variants, []Variant{{"cap-red", 2500}})
		})
	})
}

func TestOneOfManyWhoSawTheSameCountSetsIt(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 20)
		s.atOnce(20, setAvailable("cap", 25, 20)).want(t, ok(1), refused("conflict", 19))
		s.wantStock(t, "cap", Stock{Available: 25})
	})
}

func TestHeldUnitsCannotBeWrittenOff(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 5)
		s.place(order("cap", 3))
		s.send(adjust("cap", -3)).want(t, "conflict")
		s.send(adjust("cap", -2)).want(t, isOK)
		s.wantStock(t, "cap", Stock{Held: 3})
	})
}

func TestRacingProductsCannotShareASKU(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		var requests []request
		for range 20 {
			requests = append(requests, product(anyHandle(), "cap", unitPrice, 7))
		}
		s.together(requests...).want(t, created(1), refused("conflict", 19))
		s.wantStock(t, "cap", Stock{Available: 7})
	})
}

// An edit saves the whole variant and logs no movement, so only the row's lock keeps it from saving stale counts.
func TestEditingAPriceDuringASaleLosesNoSale(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", crowdStock)
		crowd := s.startCrowd("cap")
		crowd.awaitMore(t, 50)
		for price := range 20 {
			s.send(patch("/variants/cap", object{"price": price + 1})).want(t, isOK)
		}
		held := int64(len(crowd.stop().wantOnly(t, isCreated)[isCreated]))
		s.wantStock(t, "cap", Stock{Available: crowdStock - held, Held: held})
	})
}
