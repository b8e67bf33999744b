package test

import (
	"testing"
	"time"
)

func briefly(r request) request { return r.with("hold_seconds", 1) }

func TestAbandonedHoldReturnsOnceAcrossACrash(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 10)
		kept := s.place(order("cap", 4))
		abandoned := s.place(briefly(order("cap", 3)))

		s.kill()
		s.restart()

		s.awaitExpiry(t, abandoned)
		s.send(abandoned.cancel()).want(t, "wrong_state")
		s.wantStatus(t, kept, "pending")
		s.wantStock(t, "cap", Stock{Available: 6, Held: 4})
	})
}

func TestAnyNodeEndsTheHoldsOfADeadOne(t *testing.T) {
	t.Parallel()
	s := mysqlShop(t)
	s.stock("cap", 1)
	abandoned := decode[Order](t, s.nodes[0].send(briefly(order("cap", 1))).want(t, isCreated))
	s.nodes[0].kill()
	s.nodes = s.nodes[1:]

	s.awaitExpiry(t, abandoned)
	s.wantStock(t, "cap", Stock{Available: 1})
}

func TestExtendedHoldOutlivesItsFirstDeadline(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 2)
		extended := s.place(order("cap", 1).with("hold_seconds", 3))
		s.send(extended.extend(600)).want(t, isOK)

		s.awaitExpiry(t, s.place(order("cap", 1).with("hold_seconds", 3)))

		s.wantStatus(t, extended, "pending")
		s.wantStock(t, "cap", Stock{Available: 1, Held: 1})
	})
}

func TestLatePaymentGetsOnlyUnitsThatAreStillFree(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 2)
		first, second := s.place(briefly(order("cap", 1))), s.place(briefly(order("cap", 1)))
		s.awaitExpiry(t, first)
		s.awaitExpiry(t, second)
		s.place(order("cap", 1))

		s.together(first.pay(), second.pay()).want(t, ok(1), refused("sold_out", 1))
		s.wantStock(t, "cap", Stock{Held: 1, Sold: 1})
	})
}

func TestPaymentThatRacesExpiryIsNeverUndone(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		const buyers = 100
		s.stock("cap", buyers+1)
		var orders []Order
		for _, r := range s.atOnce(buyers, briefly(order("cap", 1))) {
			orders = append(orders, decode[Order](t, r.want(t, isCreated)))
		}

		// Payments are spread over the second after the deadline, in which the nodes look for due holds.
		payments := make(replies, buyers)
		inParallel(buyers, func(i int) {
			time.Sleep(time.Until(orders[i].ExpiresAt) + time.Second*time.Duration(i)/buyers)
			payments[i] = s.send(orders[i].pay())
		})
		payments.want(t, ok(buyers))

		s.awaitExpiry(t, s.place(briefly(order("cap", 1))))
		s.wantStock(t, "cap", Stock{Available: 1, Sold: buyers})
	})
}
