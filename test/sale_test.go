package test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"
)

// saleOf is a sale of one item that is running, unless the test changes its times.
func saleOf(item object) request {
	return post("/sales", object{"name": "A sale", "starts_at": fromNow(-time.Hour), "ends_at": fromNow(time.Hour), "items": []object{item}})
}

func fromNow(d time.Duration) time.Time { return time.Now().Add(d) }

// startSale returns the path of a new sale.
func (s *testShop) startSale(r request) string {
	s.t.Helper()
	return "/sales/" + s.place(r).ID
}

func (s *testShop) addCoupon(coupon object) {
	s.t.Helper()
	s.send(post("/coupons", coupon)).want(s.t, isCreated)
}

// byStrangers is a request from each of n buyers who have nothing in common.
func byStrangers(n int, r request) (all []request) {
	for i := range n {
		all = append(all, r.with("email", fmt.Sprintf("buyer-%d@example.com", i)).keyed(anyHandle()))
	}
	return all
}

func TestCoupons(t *testing.T) {
	keeps(t, map[string]promise{
		"opposite orders with one coupon do not deadlock": oppositeOrdersShareACoupon,
		"a single-use code is used once":                  singleUseCodeIsUsedOnce,
		"a customer's cap holds across SKUs":              customersCapHolds,
		"dates, the minimum and disabling are obeyed":     couponTermsAreObeyed,
		"a batch is single-use codes":                     batchIsSingleUse,
	})
}

func oppositeOrdersShareACoupon(t *testing.T, s *testShop) {
	s.stock("a", 500)
	s.stock("b", 250)
	s.stock("c", 500)
	s.addCoupon(object{"code": "ALL", "amount_off": 100})
	a, b, c := Item{"a", 1}, Item{"b", 1}, Item{"c", 1}
	forth, back := orderOf(a, b, c).with("coupon", "all"), orderOf(c, b, a).with("coupon", " All ")
	s.atOnce(100, forth, back).want(t, created(200))
	s.atOnce(100, forth, back).want(t, created(50), refused("sold_out", 150))
	s.wantStock(t, "a", Stock{Available: 250, Held: 250})
	if uses := read[object](s, get("/coupons/all"))["uses"]; uses != 250.0 {
		t.Errorf("the coupon has %v uses", uses)
	}
}

func singleUseCodeIsUsedOnce(t *testing.T, s *testShop) {
	// With a SKU each, nothing but the coupon makes the orders take turns.
	var attempts []request
	for i := range 10 {
		s.stock(fmt.Sprint("once-", i), 50)
		attempts = append(attempts, byStrangers(5, order(fmt.Sprint("once-", i), 1).with("coupon", "ONCE"))...)
	}
	s.addCoupon(object{"code": "Once", "percent_off": 50, "max_uses": 1})
	s.send(post("/coupons", object{"code": "ONCE", "percent_off": 5})).want(t, "conflict")
	answers := s.together(attempts...)
	answers.want(t, created(1), refused("coupon_unavailable", 49))

	winner := answers.byOutcome()[isCreated][0]
	won := s.place(winner.request)
	if won.ID != decode[Order](t, winner).ID || won.Total != 999 {
		t.Errorf("the winner's retry gave %+v", won)
	}
	s.send(won.cancel()).want(t, isOK)
	s.together(byStrangers(5, winner.request)...).want(t, created(1), refused("coupon_unavailable", 4))
}

func customersCapHolds(t *testing.T, s *testShop) {
	s.addCoupon(object{"code": "TWICE", "amount_off": 1, "max_uses_per_customer": 2})
	var attempts []request
	for i := range 10 {
		s.stock(fmt.Sprint("twice-", i), 5)
		attempts = append(attempts, order(fmt.Sprint("twice-", i), 1).with("coupon", "TWICE").with("email", fmt.Sprintf(" Same+%d@Example.com", i)))
	}
	s.place(attempts[0])
	s.atOnce(2, attempts...).want(t, created(1), refused("coupon_unavailable", 19))
	s.place(attempts[0].with("email", "other@example.com"))
}

func couponTermsAreObeyed(t *testing.T, s *testShop) {
	s.stock("terms", 10)
	s.addCoupon(object{"code": "EARLY", "amount_off": 1, "starts_at": fromNow(time.Hour)})
	s.addCoupon(object{"code": "LATE", "amount_off": 1, "ends_at": fromNow(-time.Hour)})
	s.addCoupon(object{"code": "BIG", "amount_off": 1, "min_subtotal": 2 * unitPrice})
	for _, code := range []string{"EARLY", "LATE", "BIG", "NONE", "'; --"} {
		s.send(order("terms", 1).with("coupon", code)).want(t, "coupon_unavailable")
	}
	s.place(order("terms", 2).with("coupon", "BIG"))
	s.send(patch("/coupons/big", object{"disabled": true})).want(t, isOK)
	s.send(order("terms", 2).with("coupon", "BIG")).want(t, "coupon_unavailable")
	for _, wrong := range []object{{"code": "X"}, {"code": "X", "percent_off": 101}, {"code": "X", "percent_off": 1, "amount_off": 1}, {"code": "X", "amount_off": 1, "max_uses": 0}} {
		s.send(post("/coupons", wrong)).want(t, "invalid")
	}
	s.wantStock(t, "terms", Stock{Available: 8, Held: 2})
}

func batchIsSingleUse(t *testing.T, s *testShop) {
	type batch struct {
		ID    string   `json:"id"`
		Codes []string `json:"codes"`
	}
	s.stock("vip", 10)
	create := post("/coupon-batches", object{"prefix": "vip-", "count": 300, "percent_off": 20}).keyed("batch")
	made, again := decode[batch](t, s.send(create).want(t, isCreated)), decode[batch](t, s.send(create).want(t, isCreated))
	if listed := list[object](s, "/coupons?limit=250&batch="+made.ID); len(made.Codes) != 300 || len(listed) != 300 || !slices.Equal(made.Codes, again.Codes) {
		t.Fatalf("made %d codes, listed %d, and the repeat gave %d", len(made.Codes), len(listed), len(again.Codes))
	}
	s.atOnce(3, order("vip", 1).with("coupon", made.Codes[0]), order("vip", 1).with("coupon", made.Codes[1])).want(t, created(2), refused("coupon_unavailable", 4))
}

func TestSales(t *testing.T) {
	keeps(t, map[string]promise{
		"the price lasts as long as the sale":     salePriceEndsWithTheSale,
		"it opens by the clock, and can pause":    saleOpensAndPauses,
		"the cap on units holds":                  saleCapHolds,
		"the limit counts shopper and address":    limitCountsShopperAndAddress,
		"a variant is never in two at once":       salesNeverOverlap,
		"it can be kept for verified accounts":    saleRequiresVerification,
		"a late payment does not dodge the limit": latePaymentObeysTheLimit,
	})
}

func salePriceEndsWithTheSale(t *testing.T, s *testShop) {
	s.send(product("lamp", "lamp", 80, 10)).want(t, isCreated)
	shown := func(want int64) {
		for _, n := range s.nodes {
			eventually(t, "the page changes", func() bool {
				return decode[Product](t, n.send(get("/products/lamp").as("")).want(t, isOK)).Variants[0].Price == want
			})
		}
	}
	shown(80)
	sale := s.startSale(saleOf(object{"sku": "lamp", "price": 50}))
	shown(50)
	guest := s.guestToken(t)
	seen := read[Cart](s, addToCart(guest, "lamp", 1)).Total
	earlier := s.place(order("lamp", 1).with("expected_total", 50))

	s.send(patch(sale, object{"ends_at": fromNow(time.Second)})).want(t, isOK)
	shown(80)
	if refusal := decode[problem](t, s.send(checkOut(guest).with("expected_total", seen)).want(t, "price_changed")); seen != 50 || refusal.Total != 80 {
		t.Errorf("the cart was at %d, and the refusal is %+v", seen, refusal)
	}
	s.wantCart(t, guest, Item{"lamp", 1})
	if total := read[Order](s, earlier.get()).Total; total != 50 {
		t.Errorf("the earlier order is now %d", total)
	}
}

func saleOpensAndPauses(t *testing.T, s *testShop) {
	s.stock("drop", 10)
	sale := s.startSale(saleOf(object{"sku": "drop", "price": 1}).with("starts_at", fromNow(time.Minute)))
	if early := s.place(order("drop", 1)); early.Total != unitPrice {
		t.Errorf("before the start it cost %d", early.Total)
	}
	s.send(patch(sale, object{"locked_until_start": true})).want(t, isOK)
	guest := s.guestToken(t)
	s.send(addToCart(guest, "drop", 1)).want(t, isOK)
	s.together(checkOut(guest), order("drop", 1)).want(t, refused("sale_not_open", 2))

	start := fromNow(time.Second)
	s.send(patch(sale, object{"starts_at": start})).want(t, isOK)
	eventually(t, "the sale opens", func() bool { return s.send(checkOut(guest)).outcome() == isCreated })
	if time.Now().Before(start) {
		t.Error("the sale opened early")
	}
	s.send(post(sale+"/pause", nil)).want(t, isOK)
	s.atOnce(2, order("drop", 1)).want(t, refused("sale_not_open", 2))
	s.send(post(sale+"/resume", nil)).want(t, isOK)
	s.place(order("drop", 1).with("expected_total", 1))
}

func saleCapHolds(t *testing.T, s *testShop) {
	s.stock("capped", 100)
	sale := s.startSale(saleOf(object{"sku": "capped", "max_units": 50}))
	// In waves: one batch could take the whole cap from a single crowd, with no other node beside it.
	var answers replies
	for wave := range slices.Chunk(byStrangers(72, order("capped", 1)), 6) {
		answers = append(answers, s.together(wave...)...)
	}
	answers.want(t, created(50), refused("sold_out", 22))
	report := read[struct {
		Ordered []Item `json:"ordered"`
	}](s, get(sale))
	if !slices.Equal(report.Ordered, []Item{{"capped", 50}}) {
		t.Errorf("the sale reports %v", report.Ordered)
	}
}

func limitCountsShopperAndAddress(t *testing.T, s *testShop) {
	s.stock("rare", 100)
	s.startSale(saleOf(object{"sku": "rare", "limit_per_customer": 1}))
	guest := s.guestToken(t)
	s.send(addToCart(guest, "rare", 2)).want(t, "limit_reached")
	s.together(byStrangers(10, order("rare", 1).as(guest))...).want(t, created(1), refused("limit_reached", 9))
	s.send(addToCart(guest, "rare", 1)).want(t, "limit_reached")

	var aliases []request
	for i := range 10 {
		aliases = append(aliases, order("rare", 1).with("email", fmt.Sprintf("Alias+%d@example.com", i)).as(s.guestToken(t)))
	}
	s.together(aliases...).want(t, created(1), refused("limit_reached", 9))
	s.wantStock(t, "rare", Stock{Available: 98, Held: 2})
}

func salesNeverOverlap(t *testing.T, s *testShop) {
	s.stock("busy", 1)
	ends := fromNow(time.Hour)
	sale := saleOf(object{"sku": "busy"}).with("ends_at", ends)
	s.atOnce(10, sale).want(t, created(1), refused("conflict", 9))
	later := sale.with("starts_at", ends).with("ends_at", fromNow(2*time.Hour))
	next := s.startSale(later)
	s.send(patch(next, object{"starts_at": fromNow(time.Minute)})).want(t, "conflict")
	s.send(call(http.MethodDelete, next, nil)).want(t, isOK)
	s.startSale(later)
	s.send(saleOf(object{"sku": "no such"})).want(t, "not_found")
}

func saleRequiresVerification(t *testing.T, s *testShop) {
	s.stock("members", 5)
	s.startSale(saleOf(object{"sku": "members"}).with("require_verified_account", true))
	buy := order("members", 1)
	s.together(buy.as(s.guestToken(t)), buy.as(s.accountToken(t, "unverified@example.com"))).want(t, refused("forbidden", 2))
	s.together(buy, buy.as(tokenIn(t, s.send(post("/sessions", object{"customer_id": "vouched"}))))).want(t, created(2))
}

func latePaymentObeysTheLimit(t *testing.T, s *testShop) {
	s.stock("late", 5)
	s.startSale(saleOf(object{"sku": "late", "limit_per_customer": 1}))
	first := s.place(briefly(order("late", 1)))
	s.awaitExpiry(t, first)
	second := s.place(order("late", 1))
	s.send(first.pay()).want(t, "limit_reached")
	s.send(second.cancel()).want(t, isOK)
	s.send(first.pay()).want(t, isOK)
	s.send(order("late", 1)).want(t, "limit_reached")
}

func TestAbandonedOrderGivesBackItsCouponAndAllowanceOnce(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 10)
		s.startSale(saleOf(object{"sku": "cap", "limit_per_customer": 1}))
		s.addCoupon(object{"code": "ONCE", "percent_off": 10, "max_uses": 1})
		buy := order("cap", 1).with("coupon", "ONCE")
		abandoned := s.place(briefly(buy))
		s.kill()
		s.restart()

		s.awaitExpiry(t, abandoned)
		s.atOnce(10, buy).want(t, created(1), refused("limit_reached", 9))
		s.send(buy.with("email", "other@example.com")).want(t, "coupon_unavailable")
		s.wantStock(t, "cap", Stock{Available: 9, Held: 1})

		db := s.database()
		_, err := db.Exec("UPDATE tallies SET claimed = claimed + 1")
		check(t, err)
		s.run("audit").wantFailure(t, "stands at 2, but orders claim 1")
		_, err = db.Exec("UPDATE tallies SET claimed = claimed - 1")
		check(t, err)
	})
}

func TestLongSaleHidesNoDropOnTheHomePage(t *testing.T) {
	t.Parallel()
	s := sqliteShop(t)
	s.stock("cap", 10)
	s.stock("boot", 10)
	s.startSale(saleOf(object{"sku": "cap"}).with("name", "All winter").with("ends_at", fromNow(30*24*time.Hour)))
	s.awaitPage("/", "<h1>All winter</h1>")
	s.startSale(saleOf(object{"sku": "boot"}).with("name", "Tonight").with("starts_at", fromNow(time.Hour)).with("ends_at", fromNow(2*time.Hour)))
	s.awaitPage("/", "<h1>Tonight</h1>")
}
