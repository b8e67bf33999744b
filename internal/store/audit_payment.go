package store

import "fmt"

// refundItems joins to each of refunds its items.
func (d dialect) refundItems() string { return fmt.Sprintf(d.jsonList, "refunds.items", "$") }

// moneyChecks reconcile orders against payments against refunds.
func (d dialect) moneyChecks() []check {
	return []check{{
		"order %s: is %s with a total of %s and %s refunded, but has %s payments of its own, of %s with %s refunded",
		`SELECT * FROM (
			SELECT orders.id, orders.status, orders.total, orders.refunded, COUNT(payments.id) AS n,
				COALESCE(SUM(payments.amount), 0) AS paid, COALESCE(SUM(payments.refunded), 0) AS returned
			FROM orders LEFT JOIN payments ON order_id = orders.id AND payments.status = 'paid' AND NOT surplus
			GROUP BY orders.id
		) AS sums WHERE n > 1 OR refunded <> returned OR (n > 0 AND status IN ('pending', 'confirmed'))
			OR (paid <> total AND (n > 0 OR status IN ('paid', 'fulfilled')))`,
	}, {
		"payment %s of order %s: is %s for %s with %s refunded, but its refunds add up to %s",
		`SELECT * FROM (
			SELECT payments.id, payments.order_id, payments.status, payments.amount, payments.refunded, COALESCE(SUM(refunds.amount), 0) AS returned
			FROM payments LEFT JOIN refunds ON refunds.order_id = payments.order_id AND payment_id = payments.id AND refunds.status <> 'failed'
			GROUP BY payments.order_id, payments.id
		) AS sums WHERE refunded <> returned OR refunded NOT BETWEEN 0 AND amount * (status = 'paid')`,
	}, {
		// A refund that failed has been put before the operator.
		"payment %s of order %s: bought nothing, but of its %s only %s has been refunded",
		`SELECT payments.id, order_id, amount, payments.refunded FROM payments JOIN orders ON orders.id = order_id
		WHERE payments.status = 'paid' AND (surplus OR orders.status IN ('expired', 'cancelled')) AND amount > (
			SELECT COALESCE(SUM(refunds.amount), 0) FROM refunds WHERE refunds.order_id = payments.order_id AND payment_id = payments.id)`,
	}, {
		"payment %s: can still be paid, but order %s is %s",
		`SELECT payments.id, order_id, COALESCE(orders.status, 'missing') FROM payments LEFT JOIN orders ON orders.id = order_id
		WHERE payments.status IN ('creating', 'open') AND COALESCE(orders.status, '') <> 'pending'`,
	}, {
		"payment %s: is of order %s, which does not exist",
		"SELECT id, order_id FROM payments WHERE NOT EXISTS (SELECT 1 FROM orders WHERE orders.id = order_id)",
	}, {
		"refund %s of order %s: is for %s of payment %s, which was not made",
		`SELECT id, order_id, amount, payment_id FROM refunds WHERE amount <> 0 AND (amount < 0 OR NOT EXISTS (
			SELECT 1 FROM payments WHERE payments.order_id = refunds.order_id AND payments.id = payment_id AND payments.status = 'paid'))`,
	}, {
		"order %s, variant %q: %s were ordered, but %s are refunded",
		`SELECT id, sku, SUM(ordered), SUM(returned) FROM (
			SELECT orders.id, ` + d.text("sku") + ` AS sku, ` + d.number("quantity") + ` AS ordered, 0 AS returned FROM orders, ` + fmt.Sprintf(d.jsonList, "orders.terms", "$.items") + `
			WHERE orders.id IN (SELECT order_id FROM refunds)
			UNION ALL
			SELECT order_id, ` + d.text("sku") + `, 0, ` + d.number("quantity") + ` FROM refunds, ` + d.refundItems() + `
		) AS sides GROUP BY id, sku HAVING SUM(returned) > SUM(ordered)`,
	}}
}
