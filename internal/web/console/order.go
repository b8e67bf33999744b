package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/a-h/templ"

	"doorbuster/internal/app"
	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
	"doorbuster/internal/web/receipt"
)

const (
	maxBulk  = 1000 // orders
	bulkStep = 100  // of them at once

	toShipTab = "to_ship"
)

func orderPath(id shop.ID) string { return home + "/orders/" + id.String() }

func orderTabs() []link {
	const path = home + "/orders?status="
	tabs := []link{{"All", path}, {"To ship", path + toShipTab}}
	for _, status := range []shop.Status{shop.Paid, shop.Confirmed, shop.Pending, shop.Fulfilled, shop.Cancelled, shop.Expired} {
		_, name := statusBadge(status)
		tabs = append(tabs, link{name, path + string(status)})
	}
	return append(tabs, link{"Refunded", path + shop.StageRefunded})
}

func statusBadge(status shop.Status) (tone, text string) {
	switch status {
	case shop.Pending:
		return "warn", "Unpaid"
	case shop.Confirmed:
		return "warn", "Pay on delivery"
	case shop.Paid:
		return "good", "Paid"
	case shop.Fulfilled:
		return "info", "Shipped"
	}
	return "plain", words(status)
}

// stageBadge is the statusBadge of an order, unless that would hide its refund.
func stageBadge(order *shop.Order) (tone, text string) {
	return statusBadge(shop.Status(order.Stage()))
}

// An orderStep is something that can be done to one order or to many.
type orderStep struct {
	scope auth.Scope
	did   string // format: what is logged, of one order or of several
	do    func(v *visit, r *app.Request, id shop.ID) error
}

func (c *console) orderSteps() map[string]orderStep {
	return map[string]orderStep{
		"pay": {auth.Sell, "Marked %s as paid", func(v *visit, r *app.Request, id shop.ID) error {
			return failure(c.app.Selling.PayOrder(v, r, id, shop.OfflinePayment{Reference: v.text("reference")}))
		}},
		"cancel": {auth.Sell, "Cancelled %s", func(v *visit, r *app.Request, id shop.ID) error { return failure(c.app.Selling.CancelOrder(v, r, id)) }},
		"refund-all": {auth.Sell, "Refunded %s in full", func(v *visit, r *app.Request, id shop.ID) error {
			return failure(c.app.Payments.RefundOrder(v, r, id, shop.RefundRequest{Restock: v.flag("restock")}))
		}},
	}
}

func (c *console) orderRoutes() {
	c.page("/orders", auth.Ship, c.orders)
	c.page("/orders/selected", auth.Ship, func(v *visit) (templ.Component, error) {
		orders, err := c.selected(v)
		return selectedOrdersPage(v, orders), err
	})
	c.page("/orders/{id}"+receipt.Path, auth.Sell, c.orderReceipt)
	c.page("/orders/{id}", auth.Ship, func(v *visit) (templ.Component, error) {
		order, err := c.app.Selling.Order(v, v.Caller, v.id())
		if err != nil {
			return nil, err
		}
		ledger, err := c.app.Payments.Ledger(v, order.ID)
		return orderPage(v, order, ledger, c.app.Mail.SendsMail()), err
	})

	for name, step := range c.orderSteps() {
		c.action(name, step.scope, on{"/orders", "/orders/selected", "/orders/{id}"}, step.run)
	}
	c.action("refund", auth.Sell, on{"/orders/{id}"}, c.refund)
	c.action("extend", auth.Sell, on{"/orders/{id}"}, func(v *visit) (done, error) {
		seconds := need(v, "minutes", "Minutes", v.seconds)
		if v.mistake != nil {
			return done{}, v.mistake
		}
		order, err := c.app.Selling.ExtendOrder(v, &v.Request, shop.IDOf(v.subject()), seconds)
		if err != nil {
			return done{}, err
		}
		return done{what: "Held order " + string(order.Number) + " until " + v.when(order.ExpiresAt)}, nil
	})
}

func (c *console) orders(v *visit) (templ.Component, error) {
	var orders app.Page[*shop.Order]
	var partial bool
	var err error
	switch text, status := v.query("q"), shop.Status(v.query("status")); {
	case text != "":
		if partial, err = c.app.Selling.SearchLags(v); err == nil {
			orders, err = c.app.Selling.Orders(v, v.Caller, app.OrderFilter{Search: text}, v.query("after"), pageSize)
		}
	case status == toShipTab:
		orders, err = c.app.Selling.OrdersToShip(v, 0, v.query("after"), pageSize)
	case status == shop.StageRefunded:
		orders, err = c.app.Selling.Orders(v, v.Caller, app.OrderFilter{WithRefund: true}, v.query("after"), pageSize)
	case status == shop.Pending:
		orders, err = c.app.Selling.PendingOrders(v, v.query("after"), pageSize)
	default:
		orders, err = c.app.Selling.Orders(v, v.Caller, app.OrderFilter{Status: status, Unrefunded: status == shop.Paid}, v.query("after"), pageSize)
	}
	return ordersPage(v, orders, partial), err
}

func (c *console) selected(v *visit) ([]*shop.Order, error) {
	ids, err := selection(v.r.URL.Query()["id"])
	if err != nil {
		return nil, err
	}
	return c.app.Selling.OrdersByID(v, ids)
}

func selection(texts []string) (ids []shop.ID, err error) {
	if len(texts) > maxBulk {
		return nil, shop.Invalid("at most %d orders can be changed at once", maxBulk)
	}
	for _, text := range texts {
		if id := shop.IDOf(text); !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func idsOf(orders []*shop.Order) string {
	ids := make([]string, len(orders))
	for i, order := range orders {
		ids[i] = order.ID.String()
	}
	return strings.Join(ids, " ")
}

func withStatus(orders []*shop.Order, statuses ...shop.Status) []*shop.Order {
	return slices.DeleteFunc(slices.Clone(orders), func(o *shop.Order) bool { return !slices.Contains(statuses, o.Status) })
}

// run does the step to each order that a form is about.
func (s orderStep) run(v *visit) (done, error) {
	ids, err := selection(strings.Fields(v.subject()))
	if err != nil {
		return done{}, err
	}
	return s.runOn(v, ids)
}

// runOn sends orders together, so that they share commits, but each has its own key and succeeds or fails alone.
func (s orderStep) runOn(v *visit, ids []shop.ID) (_ done, err error) {
	requests, failures := make([]app.Request, len(ids)), make([]error, len(ids))
	var group sync.WaitGroup
	for i, id := range ids {
		requests[i] = app.Request{Caller: v.Caller, Key: either(v.Key == "", "", v.Key+id.String())}
		group.Go(func() { failures[i] = s.do(v, &requests[i], id) })
		if (i+1)%bulkStep == 0 {
			group.Wait()
		}
	}
	group.Wait()

	var changed []string
	v.Replayed = true
	for i, id := range ids {
		if err = cmp.Or(err, failures[i]); failures[i] == nil {
			changed, v.Replayed = append(changed, string(shop.NumberOf(id))), v.Replayed && requests[i].Replayed
		}
	}
	switch len(changed) {
	case 0:
		return done{}, err
	case 1:
		return done{what: fmt.Sprintf(s.did, "order "+changed[0])}, err
	}
	return done{what: fmt.Sprintf(s.did, plural(len(changed), "order")), detail: strings.Join(changed, ", ")}, err
}

func (c *console) refund(v *visit) (done, error) {
	request := shop.RefundRequest{Amount: v.amount("amount", "Amount"), Restock: v.flag("restock")}
	for _, row := range v.rows("units") {
		if units := need(v, cell("units", row), "Units", v.number); units > 0 {
			request.Items = append(request.Items, shop.Item{SKU: shop.SKU(v.posted.Get(cell("sku", row))), Quantity: units})
		}
	}
	if request.Items == nil && request.Amount == nil {
		v.fail("Refund", "say how many units, or give an amount")
	}
	if v.mistake != nil {
		return done{}, v.mistake
	}
	refund, err := c.app.Payments.RefundOrder(v, &v.Request, shop.IDOf(v.subject()), request)
	return did(err, "Refunded "+v.money(refund.Amount)+" of order "+string(shop.NumberOf(refund.Order))+either(refund.Restock, ", with restock", ""))
}

// summary says what the buyer still gets, and what was refunded.
func summary(order *shop.Order) string {
	var parts []string
	if kept := slices.DeleteFunc(slices.Clone(order.Items), func(line shop.Line) bool { return line.Unrefunded() == 0 }); len(kept) > 0 {
		parts = append(parts, count(kept[0].Unrefunded())+" × "+kept[0].Title+either(len(kept) > 1, " and "+count(len(kept)-1)+" more", ""))
	}
	if _, refunded := unitsOf(order.Items); refunded > 0 {
		parts = append(parts, plural(refunded, "unit")+" refunded")
	}
	return strings.Join(parts, "; ")
}

func buyerOf(order *shop.Order) string { return cmp.Or(orZero(order.Address).Name, contactOf(order)) }

func contactOf(order *shop.Order) string {
	if customer := order.Shopper.Customer(); order.Email == "" && customer != "" {
		return "Customer " + string(customer)
	}
	return order.Email
}

// cancelOutlook says what cancelling some orders does to the stock.
func cancelOutlook(orders []*shop.Order) string {
	var lines []shop.Line
	for _, order := range orders {
		lines = append(lines, order.Items...)
	}
	left, refunded := unitsOf(lines)
	outlook := "What was paid is refunded, and " + plural(left, "unit") + either(left == 1, " goes", " go") + " back on sale."
	if refunded > 0 {
		outlook += " That leaves out " + plural(refunded, "unit") + " refunded earlier: if that was without restock, add to the stock yourself."
	}
	return outlook
}

// refundable are the orders that have money or units left to refund.
func refundable(orders []*shop.Order) []*shop.Order {
	return slices.DeleteFunc(withStatus(orders, shop.Paid, shop.Fulfilled), func(o *shop.Order) bool {
		left, _ := unitsOf(o.Items)
		return left == 0 && o.Refunded == o.Total
	})
}

// destination is an address and its phone, a line at a time.
func (v *visit) destination(to *shop.Address) []string {
	return slices.DeleteFunc(append(v.english.AddressLines(to), orZero(to).Phone), func(line string) bool { return line == "" })
}
