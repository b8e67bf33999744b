package store

import (
	"cmp"
	"database/sql"
	"math"
	"slices"
)

// auditStep is how many orders are in memory at once, with their payments and refunds.
const auditStep = 4096

type auditedOrder struct {
	id, expiresAt, total, refunded int64
	status                         string // missing, if only its payments or refunds were found
	auditedTerms

	payments []auditedPayment
	refunds  []auditedRefund
}

type auditedTerms struct {
	Items       []auditedItem `json:"items"`
	Shipping    int64         `json:"shipping"`
	Tax         int64         `json:"tax"`
	TaxIncluded bool          `json:"tax_included"`
}

type auditedItem struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
	Price    int64  `json:"price"`
	Discount int64  `json:"discount"`
}

type auditedClaim struct {
	Tally     string `json:"tally"`
	Count     int64  `json:"n"`
	Untallied bool   `json:"own"`
}

func (o *auditedOrder) is(statuses ...string) bool { return slices.Contains(statuses, o.status) }

// An orderPage is the orders whose ids are in a range, and those that only a payment or a refund in that range names.
type orderPage struct {
	after, last int64
	orders      []auditedOrder // by id
}

func (p *orderPage) order(id int64) *auditedOrder {
	i, found := slices.BinarySearchFunc(p.orders, id, func(o auditedOrder, id int64) int { return cmp.Compare(o.id, id) })
	if !found {
		p.orders = slices.Insert(p.orders, i, auditedOrder{id: id, status: "missing"})
	}
	return &p.orders[i]
}

func (a *auditor) checkOrders() error {
	for page := (orderPage{last: math.MinInt64}); page.last != math.MaxInt64; {
		page = orderPage{after: page.last, last: math.MaxInt64, orders: page.orders[:0]}
		if err := a.readOrders(&page); err != nil {
			return err
		}
		if err := a.readMoney(&page); err != nil {
			return err
		}
		for i := range page.orders {
			if order := &page.orders[i]; !order.is("missing") {
				a.checkOrder(order)
			}
			a.checkMoney(&page.orders[i])
		}
	}
	return nil
}

func (a *auditor) readOrders(page *orderPage) error {
	const query = "SELECT id, status, expires_at, total, refunded, terms, claims FROM orders WHERE id > ? ORDER BY id LIMIT ?"
	var o auditedOrder
	var terms, claimed sql.RawBytes
	return a.scan(query, []any{page.after, auditStep}, []any{&o.id, &o.status, &o.expiresAt, &o.total, &o.refunded, &terms, &claimed}, func() {
		var claims []auditedClaim
		o.auditedTerms = auditedTerms{}
		if err := cmp.Or(decodeAudited(terms, &o.auditedTerms), decodeAudited(claimed, &claims)); err != nil {
			a.report("order %d: cannot be read: %v", o.id, err)
		}
		if !o.is("expired", "cancelled") {
			for _, claim := range claims {
				if !claim.Untallied {
					a.tallies.add(right, claim.Tally, claim.Count)
				}
			}
		}
		a.Orders, a.orderIDs = a.Orders+1, append(a.orderIDs, o.id)
		if page.orders = append(page.orders, o); len(page.orders) == auditStep {
			page.last = o.id
		}
	})
}

func (a *auditor) checkOrder(o *auditedOrder) {
	sold := o.is("confirmed", "paid", "fulfilled")
	if o.is("pending") != (o.expiresAt > 0) || !sold && !o.is("pending", "expired", "cancelled") {
		a.report("order %d: is %s with a hold until %d", o.id, o.status, o.expiresAt)
	}

	sum := o.Shipping
	if !o.TaxIncluded {
		sum += o.Tax
	}
	for _, line := range o.Items {
		sum += line.Price*line.Quantity - line.Discount
		if sold || o.is("pending") {
			a.units.add(left, orderUnits{o.id, line.SKU, sold}, line.Quantity)
		}
	}
	if sum != o.total {
		a.report("order %d: its total is %d, but its lines, discount, shipping and tax add up to %d", o.id, o.total, sum)
	}

	// A refund with restock takes its units out of sold. Cancelling leaves there those of a refund without.
	for _, refund := range o.refunds {
		for _, item := range refund.items {
			if o.is("cancelled") {
				a.units.add(left, orderUnits{o.id, item.SKU, true}, item.Quantity)
			}
			if refund.restock {
				a.units.add(left, orderUnits{o.id, item.SKU, true}, -item.Quantity)
			}
		}
	}
}
