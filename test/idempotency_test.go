package test

import (
	"bytes"
	"fmt"
	"testing"
)

// wantOneEffect checks that one reply is the original and that the rest are marked as replays of it.
func (rs replies) wantOneEffect(t *testing.T, want outcome) {
	t.Helper()
	rs.want(t, tally{want, len(rs)})
	originals := 0
	for _, r := range rs {
		if !r.replayed() {
			originals++
		}
		if !bytes.Equal(r.body, rs[0].body) {
			t.Fatalf("one key got two answers:\n%v\n%v", rs[0], r)
		}
	}
	if originals != 1 {
		t.Errorf("%d of %d replies are not marked as replays, want 1", originals, len(rs))
	}
}

func TestDuplicatesAtOnceAllGetTheLastUnit(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		const rounds = 20
		for i := range rounds {
			sku := fmt.Sprint("cap-", i)
			s.stock(sku, 1)
			s.atOnce(10, order(sku, 1).keyed(sku)).wantOneEffect(t, isCreated)
			s.wantStock(t, sku, Stock{Held: 1})
		}
		s.wantOrders(t, rounds)
	})
}

func TestEveryPostTakesEffectOncePerKey(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.atOnce(10, product("cap", "cap", unitPrice, 10).keyed("create")).wantOneEffect(t, isCreated)
		shipped, dropped := s.place(order("cap", 1)), s.place(order("cap", 1))
		for i, r := range []request{
			adjust("cap", 5), deduct("cap", 2), shipped.extend(900), shipped.pay(), shipped.fulfill(), dropped.cancel(),
		} {
			s.atOnce(10, r.keyed(fmt.Sprint(i))).wantOneEffect(t, isOK)
		}
		s.wantStock(t, "cap", Stock{Available: 12, Sold: 3})
	})
}

func TestRetryGetsItsFirstAnswerAfterSellOutAndRestart(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 1)
		purchase := order("cap", 1).keyed("first")
		answers := replies{s.send(purchase)}
		s.send(decode[Order](t, answers[0]).pay()).want(t, isOK)
		s.kill()
		s.restart()

		s.send(order("cap", 1).keyed("second")).want(t, "sold_out")
		append(answers, s.atOnce(2, purchase)...).wantOneEffect(t, isCreated)
		s.wantStock(t, "cap", Stock{Sold: 1})
	})
}

func TestKeyCannotBeReusedForAnotherRequest(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 10)
		first, second := s.place(order("cap", 1).keyed("buy")), s.place(order("cap", 1))
		s.send(first.pay().keyed("pay")).want(t, isOK)

		s.together(order("cap", 2).keyed("buy"), deduct("cap", 1).keyed("buy"), second.pay().keyed("pay")).
			want(t, refused("key_reused", 3))
		s.wantStock(t, "cap", Stock{Available: 8, Held: 1, Sold: 1})
	})
}

// The requests lock no row in common, so only the receipt's unique key stands between them.
func TestOneKeyOnDifferentVariantsAtOnceMakesOneOrder(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		const rounds = 30
		s.stock("cap", rounds)
		s.stock("scarf", rounds)
		for i := range rounds {
			key := fmt.Sprint(i)
			s.together(order("cap", 1).keyed(key), order("scarf", 1).keyed(key)).want(t, created(1), refused("key_reused", 1))
		}
		s.wantOrders(t, rounds)
	})
}

func TestRefusalDoesNotUseUpItsKey(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 0)
		s.send(order("cap", 0).keyed("buy")).want(t, "invalid")
		s.send(order("cap", 1).keyed("buy")).want(t, "sold_out")
		s.send(adjust("cap", 1)).want(t, isOK)

		s.atOnce(2, order("cap", 1).keyed("buy")).wantOneEffect(t, isCreated)
		s.wantStock(t, "cap", Stock{Held: 1})
	})
}

func TestKeysArePrivateToTheirCallerAndExact(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 10)
		purchase := order("cap", 1).keyed("buy")
		s.place(purchase)
		s.place(purchase.keyed("BUY"))
		s.place(purchase.as(s.createKey("till-1", "sell")))
		s.place(purchase.as(s.createKey("till-2", "sell")))
		s.wantStock(t, "cap", Stock{Available: 6, Held: 4})
	})
}
