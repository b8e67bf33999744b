package test

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// A guest's first order is stored differently from all others, and must behave like them.
func TestFirstOrderOfAGuest(t *testing.T) {
	keeps(t, map[string]promise{
		"it counts against the guest under any address": firstOrderBindsItsGuest,
		"it counts again when it is paid late":          firstOrderIsPaidLate,
		"it keeps a later one from being paid late":     firstOrderStopsALatePayment,
		"it counts once its address is corrected":       firstOrderIsCorrected,
		"it is listed with the later ones":              firstOrderIsListed,
		"its key is known, before and after signing in": firstOrderKeepsItsKey,
		"its duplicates all get the last unit":          firstOrdersDuplicatesGetTheLastUnit,
		"orders at once obey a limit across products":   firstOrdersAtOnceObeyTheLimit,
		"it goes to nobody once it is erased":           firstOrderIsErased,
	})
}

func (s *testShop) limitToOne(sku string) {
	s.stock(sku, 50)
	s.startSale(saleOf(object{"sku": sku, "limit_per_customer": 1}))
}

// lapse ends a hold now, which a shopper cannot ask for.
func (s *testShop) lapse(t *testing.T, o Order) {
	_, err := s.database().Exec("UPDATE orders SET expires_at = ? WHERE id = ?", time.Now().UnixMilli(), o.ID)
	check(t, err)
	s.awaitExpiry(t, o)
}

func (s *testShop) wantListed(t *testing.T, token, query string, want ...Order) {
	t.Helper()
	var listed []Order
	for after := ""; ; {
		p := read[page[Order]](s, get("/orders?limit=1"+query+after).as(token))
		if listed, after = append(listed, p.Items...), "&after="+p.Next; p.Next == "" {
			break
		}
	}
	if !slices.EqualFunc(listed, want, func(a, b Order) bool { return a.ID == b.ID }) {
		t.Errorf("%q lists %+v, want %+v", query, listed, want)
	}
}

func firstOrderBindsItsGuest(t *testing.T, s *testShop) {
	s.limitToOne("bound")
	s.stock("free", 5)
	s.addCoupon(object{"code": "ONCE", "percent_off": 10, "max_uses_per_customer": 1})
	guest := s.guestToken(t)
	first := s.place(orderAs(guest, "bound-1@example.com", "bound").with("coupon", "ONCE"))
	wantBound := func() {
		s.together(orderAs(guest, "bound-2@example.com", "bound"), addToCart(guest, "bound", 1)).want(t, refused("limit_reached", 2))
		s.together(orderAs(guest, "bound-2@example.com", "free").with("coupon", "ONCE"), get("/cart?coupon=ONCE").as(guest)).want(t, refused("coupon_unavailable", 2))
	}
	wantBound()
	s.send(first.pay()).want(t, isOK)
	wantBound()
	s.send(first.cancel()).want(t, isOK)
	s.place(orderAs(guest, "bound-3@example.com", "bound").with("coupon", "ONCE"))
	wantBound()
}

func firstOrderIsPaidLate(t *testing.T, s *testShop) {
	s.limitToOne("tardy")
	guest := s.guestToken(t)
	first := s.place(orderAs(guest, "tardy-1@example.com", "tardy"))
	s.lapse(t, first)
	second := s.place(orderAs(guest, "tardy-2@example.com", "tardy"))
	s.send(first.pay()).want(t, "limit_reached")
	s.send(second.cancel()).want(t, isOK)
	s.send(first.pay()).want(t, isOK)
	s.send(orderAs(guest, "tardy-3@example.com", "tardy")).want(t, "limit_reached")
}

func firstOrderStopsALatePayment(t *testing.T, s *testShop) {
	s.stock("pair", 50)
	s.startSale(saleOf(object{"sku": "pair", "limit_per_customer": 2}))
	guest := s.guestToken(t)
	s.place(orderAs(guest, "pair-1@example.com", "pair"))
	second := s.place(orderAs(guest, "pair-2@example.com", "pair"))
	s.lapse(t, second)
	s.place(orderAs(guest, "pair-3@example.com", "pair"))
	s.send(second.pay()).want(t, "limit_reached")
}

func firstOrderIsCorrected(t *testing.T, s *testShop) {
	s.limitToOne("typo")
	guest := s.guestToken(t)
	first := s.place(orderAs(guest, "mistyped@example.com", "typo"))
	s.send(first.correct(object{"email": "meant@example.com"})).want(t, isOK)
	s.together(orderAs(guest, "third@example.com", "typo"), orderAs(s.guestToken(t), "meant@example.com", "typo")).want(t, refused("limit_reached", 2))
	s.place(orderAs(s.guestToken(t), "mistyped@example.com", "typo"))

	proved := s.place(orderAs(s.verifiedToken(t, "proved@example.com"), "proved@example.com", "typo"))
	s.send(proved.correct(object{"email": "office@example.com"})).want(t, isOK)
	s.together(orderAs(s.guestToken(t), "proved@example.com", "typo"), orderAs(s.guestToken(t), "office@example.com", "typo")).want(t, refused("limit_reached", 2))
}

func firstOrderIsListed(t *testing.T, s *testShop) {
	s.stock("listed", 50)
	guest := s.guestToken(t)
	s.wantListed(t, guest, "")
	first := s.place(order("listed", 1).as(guest))
	s.wantListed(t, guest, "", first)
	s.send(first.pay()).want(t, isOK)
	second := s.place(order("listed", 1).as(guest))
	s.wantListed(t, guest, "", second, first)
	s.wantListed(t, guest, "&status=paid", first)
	s.wantListed(t, guest, "&status=pending", second)
	s.wantListed(t, s.guestToken(t), "")

	elsewhere := s.accountToken(t, "lister@example.com")
	s.send(signIn("lister@example.com").as(guest)).want(t, isCreated)
	s.wantListed(t, elsewhere, "", second, first)
	s.send(first.get().as(elsewhere)).want(t, isOK)
}

func firstOrderKeepsItsKey(t *testing.T, s *testShop) {
	s.stock("keyed", 50)
	guest := s.guestToken(t)
	purchase := order("keyed", 1).keyed("buy")
	answers := s.atOnce(4, purchase.as(guest))
	first := decode[Order](t, answers[0])
	s.together(order("keyed", 2).keyed("buy").as(guest), first.cancel().keyed("buy").as(guest)).want(t, refused("key_reused", 2))
	s.place(order("keyed", 1).keyed("more").as(guest))
	answers = append(answers, s.send(purchase.as(guest)))

	s.send(signUp("keyed@example.com")).want(t, isCreated)
	account := tokenIn(t, s.send(signIn("keyed@example.com").as(guest)))
	append(answers, s.send(purchase.as(account))).wantOneEffect(t, isCreated)
	s.wantStock(t, "keyed", Stock{Available: 48, Held: 2})
}

// A new guest has no row to lock, so on two nodes the duplicates meet only at the variant.
func firstOrdersDuplicatesGetTheLastUnit(t *testing.T, s *testShop) {
	for i := range 20 {
		sku := fmt.Sprint("last-", i)
		s.stock(sku, 1)
		s.atOnce(4, order(sku, 1).keyed(sku).as(s.guestToken(t))).wantOneEffect(t, isCreated)
	}
}

func firstOrdersAtOnceObeyTheLimit(t *testing.T, s *testShop) {
	s.startSale(saleOfAll(s.sizes("boot", 500)...).with("limit_per_customer", 1))
	for i := range 10 {
		guest := s.guestToken(t)
		buy := func(size string) request {
			return orderAs(guest, fmt.Sprintf("%s%d@example.com", size, i), "boot-"+size)
		}
		s.together(buy("s"), buy("m"), buy("l")).want(t, created(1), refused("limit_reached", 2))
	}
}

func firstOrderIsErased(t *testing.T, s *testShop) {
	s.stock("erased", 5)
	guest := s.guestToken(t)
	first := s.place(orderAs(guest, "forget-me@example.com", "erased"))
	s.send(first.cancel()).want(t, isOK)
	s.run("customer", "erase", "forget-me@example.com").wantSuccess(t)
	s.wantListed(t, guest, "")
	s.send(signUp("afterwards@example.com")).want(t, isCreated)
	account := tokenIn(t, s.send(signIn("afterwards@example.com").as(guest)))
	s.wantListed(t, account, "")
	s.send(first.get().as(account)).want(t, "not_found")
}

func TestFirstOrderOfAGuestAddsOnlyTheirRowAndTheirMailboxsTally(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.limitToOne("cap")
		s.place(orderAs(s.guestToken(t), "earlier@example.com", "cap"))
		rows := func() [4]int {
			return [4]int{s.countRows(t, "shoppers"), s.countRows(t, "tallies"), s.countRows(t, "receipts"), s.countRows(t, "order_labels WHERE kind = 'shopper'")}
		}
		want := rows()
		want[0], want[1] = want[0]+1, want[1]+1
		s.place(orderAs(s.guestToken(t), "new@example.com", "cap").keyed("buy"))
		if got := rows(); got != want {
			t.Errorf("there are %v shoppers, tallies, receipts and labels, want %v", got, want)
		}
	})
}
