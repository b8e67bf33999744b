package rehearse

import (
	"errors"
	"strings"
	"testing"
	"time"

	"doorbuster/internal/shop"
)

func TestEveryBrokenPromiseIsADifference(t *testing.T) {
	sale := &Sale{Plan: Plan{Stock: 1}, SKU: "cap"}
	told := func(answers ...answer) (b buyer) {
		copy(b.answers[:], answers)
		return b
	}
	stored := func(id shop.ID, number int) storedOrder {
		return storedOrder{ID: id, Email: sale.email(number), Status: shop.Pending, Total: price, Items: []shop.Item{{SKU: "cap", Quantity: 1}}}
	}
	yes, no, one := answer{order: 7, total: price}, answer{soldOut: true}, []storedOrder{stored(7, 0)}
	dear := stored(7, 0)
	dear.Total++
	paid, expired, payer := stored(7, 0), stored(8, 1), told(yes)
	paid.Status, expired.Status, payer.paid = shop.Paid, shop.Expired, true

	for _, c := range []struct {
		want   string
		buyers []buyer
		orders []storedOrder
		counts stock
	}{
		{"", []buyer{told(yes, yes), told(no), told()}, one, stock{Held: 1}},
		{"", []buyer{told()}, one, stock{Held: 1}},
		{"", []buyer{payer, told()}, []storedOrder{paid, expired}, stock{Sold: 1}},
		{"paid, but order 7 is pending", []buyer{payer}, one, stock{Held: 1}},
		{"neither paid", []buyer{told(yes)}, []storedOrder{paid}, stock{Sold: 1}},
		{"2 orders for 1 units", []buyer{told(yes), told()}, append(one, stored(8, 1)), stock{Held: 1}},
		{"the orders call for", []buyer{told(yes)}, one, stock{Available: 1}},
		{"does not have", []buyer{told(yes)}, nil, stock{Available: 1}},
		{"has 2 orders", []buyer{told(yes)}, append(one, stored(8, 0)), stock{Held: 1}},
		{"two orders, 7 and 8", []buyer{told(yes, answer{order: 8})}, one, stock{Held: 1}},
		{"told sold out, but has order 7", []buyer{told(yes, no)}, one, stock{Held: 1}},
		{"only 0 of 1 units", []buyer{told(no)}, nil, stock{Available: 1}},
		{"never came", nil, one, stock{Held: 1}},
		{"for 4901", []buyer{told(yes)}, []storedOrder{dear}, stock{Held: 1}},
		{"failed: 500", []buyer{{failure: errors.New("500")}}, nil, stock{Available: 1}},
	} {
		sale.buyers = c.buyers
		got := strings.Join(sale.compare(c.orders, c.counts).Differences(), "\n")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("want %q, got %q", c.want, got)
		}
	}
}

func TestOnlyOrdersCountTowardsTheRateAndTheGap(t *testing.T) {
	ordered := func(at time.Duration) buyer {
		return buyer{answers: [2]answer{{order: 1}}, at: at, took: time.Millisecond}
	}
	refused := buyer{answers: [2]answer{{soldOut: true}}, at: time.Minute, took: time.Minute}
	r := tally([]buyer{ordered(5 * time.Second), ordered(time.Second), ordered(6 * time.Second), {hungUp: true}, refused})
	if r.OrdersPerSecond() != 0.5 || r.LongestGap != 4*time.Second || r.P99 != time.Millisecond || r.SoldOut != 1 || r.WalkedAway != 1 {
		t.Errorf("got %+v", r)
	}
}
