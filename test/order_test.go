package test

import (
	"fmt"
	"net/url"
	"slices"
	"testing"
	"time"
)

func TestOrderIsHeldThenPaidThenFulfilled(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 5)
		s.stock("scarf", 5)
		items := []Item{{"scarf", 1}, {"cap", 2}}
		o := s.place(orderOf(items...))
		if o.Status != "pending" || o.Email != "buyer@example.com" || o.Total != 3*unitPrice || !slices.Equal(o.Items, items) {
			t.Errorf("placed %+v", o)
		}
		if hold := time.Until(o.ExpiresAt).Round(time.Minute); hold != 10*time.Minute {
			t.Errorf("the default hold is %v, want 10 minutes", hold)
		}
		s.wantStock(t, "cap", Stock{Available: 3, Held: 2})
		s.send(o.fulfill()).want(t, "wrong_state")

		s.send(o.pay()).want(t, isOK)
		s.wantStatus(t, o, "paid")
		s.together(o.pay(), o.extend(60)).want(t, refused("wrong_state", 2))

		s.send(o.fulfill()).want(t, isOK)
		s.together(o.pay(), o.cancel(), o.fulfill()).want(t, refused("wrong_state", 3))
		s.wantStatus(t, o, "fulfilled")
		s.wantStock(t, "cap", Stock{Available: 3, Sold: 2})
		s.wantStock(t, "scarf", Stock{Available: 4, Sold: 1})
	})
}

func TestCancellingReturnsUnitsOnce(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 10)
		pending, paid := s.place(order("cap", 2)), s.place(order("cap", 3))
		s.place(order("cap", 4))
		s.send(paid.pay()).want(t, isOK)

		s.atOnce(20, pending.cancel(), paid.cancel()).want(t, ok(2), refused("wrong_state", 38))

		s.send(pending.pay()).want(t, "wrong_state")
		s.wantStock(t, "cap", Stock{Available: 6, Held: 4})
		if got := read[Order](s, paid.get()); got.Status != "cancelled" || got.Refunded != paid.Total {
			t.Errorf("the paid order is now %+v, want it cancelled and refunded", got)
		}
	})
}

func TestOrderKeepsThePriceOfItsDay(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 5)
		atOldPrice := order("cap", 1).with("expected_total", unitPrice)
		early := s.place(atOldPrice)
		s.send(patch("/variants/cap", object{"price": 8000})).want(t, isOK)

		for _, n := range s.nodes {
			if p := decode[problem](t, n.send(atOldPrice).want(t, "price_changed")); p.Total != 8000 {
				t.Errorf("the refusal gives the total as %d, want 8000", p.Total)
			}
		}
		if got := read[Order](s, early.get()).Total; got != unitPrice {
			t.Errorf("the earlier order now costs %d, want %d", got, unitPrice)
		}
		s.wantStock(t, "cap", Stock{Available: 4, Held: 1})
	})
}

func TestPagesShowEachOrderOnceWhileMoreArrive(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 100)
		placed := s.atOnce(23, order("cap", 1))

		seen := map[string]int{}
		for p := (page[Order]{}); len(seen) == 0 || p.Next != ""; {
			p = read[page[Order]](s, get("/orders?limit=5&after="+url.QueryEscape(p.Next)))
			if len(p.Items) == 0 || len(p.Items) > 5 {
				t.Fatalf("a page of at most 5 has %d orders", len(p.Items))
			}
			for _, o := range p.Items {
				seen[o.ID]++
			}
			s.place(order("cap", 1))
		}
		for _, r := range placed {
			if id := decode[Order](t, r).ID; seen[id] != 1 {
				t.Errorf("order %s was listed %d times", id, seen[id])
			}
		}
	})
}

func TestPagesShowEachProductOnce(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		var want, got []string
		for i := range 7 {
			handle := fmt.Sprint("cap-", i)
			s.send(product(handle, handle, unitPrice, 1)).want(t, isCreated)
			want = append(want, handle)
		}
		eventually(t, "the last product is listed", func() bool {
			got = nil
			for _, p := range list[Product](s, "/products?limit=3") {
				got = append(got, p.Handle)
			}
			return len(got) >= len(want)
		})
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("listed %v, want %v", got, want)
		}
	})
}

func TestOrderIsFoundByItsExactReference(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 10)
		ids := map[string]string{}
		for _, reference := range []string{"PO-1", "po-1", "PO-10", "PO-%", "it's #1 & 注文"} {
			ids[reference] = s.place(order("cap", 1).with("reference", reference)).ID
		}
		for reference, id := range ids {
			if found := list[Order](s, "/orders?reference="+url.QueryEscape(reference)); len(found) != 1 || found[0].ID != id {
				t.Errorf("%q finds %+v, want order %s alone", reference, found, id)
			}
		}
		if found := list[Order](s, "/orders?reference=PO"); len(found) > 0 {
			t.Errorf("a reference that no order has finds %+v", found)
		}
	})
}
