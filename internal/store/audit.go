package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// An Audit is what the books hold, and where they disagree.
type Audit struct {
	Variants    int64    `json:"variants"`
	Orders      int64    `json:"orders"`
	Movements   int64    `json:"movements"`
	Differences []string `json:"differences"`
}

// maxDifferences is how many differences of each kind an audit lists.
const maxDifferences = 100

// A check is a query for rows that should not exist, and the sentence that
// describes one, with a %s for each column.
type check struct{ finding, query string }

// Audit derives every count and sum again, in SQL that shares nothing with the
// rules. It reads one snapshot and takes no lock, so selling can go on.
func (db *DB) Audit(ctx context.Context) (Audit, error) {
	tx, err := db.readers.BeginTx(ctx, &sql.TxOptions{Isolation: db.snapshot, ReadOnly: true})
	if err != nil {
		return Audit{}, db.fault(err)
	}
	defer func() { _ = tx.Rollback() }() // it wrote nothing

	var audit Audit
	err = tx.QueryRowContext(ctx, "SELECT COUNT(*), (SELECT COUNT(*) FROM orders), COALESCE(SUM(movements), 0) FROM variants").
		Scan(&audit.Variants, &audit.Orders, &audit.Movements)
	if err != nil {
		return Audit{}, db.fault(err)
	}
	for _, check := range slices.Concat(db.stockChecks(), db.orderChecks(), db.moneyChecks()) {
		err := each(ctx, tx, fmt.Sprintf("%s LIMIT %d", check.query, maxDifferences), nil, func(rows *sql.Rows) error {
			finding, err := check.describe(rows)
			audit.Differences = append(audit.Differences, finding)
			return err
		})
		if err != nil {
			return Audit{}, db.fault(err)
		}
	}
	return audit, nil
}

func (c check) describe(rows *sql.Rows) (string, error) {
	columns := make([]any, strings.Count(c.finding, "%"))
	for i := range columns {
		columns[i] = new(string)
	}
	if err := rows.Scan(columns...); err != nil {
		return "", err
	}
	for i, column := range columns {
		columns[i] = *column.(*string)
	}
	return fmt.Sprintf(c.finding, columns...), nil
}

// into is how many units a movement puts in a place, or takes out if negative.
func into(place int, quantity string) string {
	return fmt.Sprintf("%s * ((to_place = %d) - (from_place = %[2]d))", quantity, place)
}

// parts is a table of the movements that share their row of the log, and the order and the quantity of one.
func (d dialect) parts() (from, order, quantity string) {
	return "movements, " + fmt.Sprintf(d.jsonList, "NULLIF(parts, '')", "$"), fmt.Sprintf(d.jsonNumber, "$[0]"), fmt.Sprintf(d.jsonNumber, "$[1]")
}

func (d dialect) stockChecks() []check {
	parts, order, quantity := d.parts()
	count := "SUM(COALESCE(" + fmt.Sprintf(d.jsonLength, "NULLIF(parts, '')") + ", 1))"
	return []check{{
		"variant %q: received %s is not available %s + held %s + sold %s, or one is negative",
		`SELECT sku, received, available, held, sold FROM variants
		WHERE received <> available + held + sold OR available < 0 OR held < 0 OR sold < 0`,
	}, {
		"variant %q: has available %s, held %s and sold %s after %s movements, but the log gives %s, %s and %s after %s",
		`SELECT * FROM (
			SELECT sku, SUM(a) AS a, SUM(h) AS h, SUM(s) AS s, SUM(n) AS n, SUM(la) AS la, SUM(lh) AS lh, SUM(ls) AS ls, SUM(ln) AS ln FROM (
				SELECT sku, available AS a, held AS h, sold AS s, movements AS n, 0 AS la, 0 AS lh, 0 AS ls, 0 AS ln FROM variants
				UNION ALL
				SELECT sku, 0, 0, 0, 0, SUM(` + into(1, "quantity") + `), SUM(` + into(2, "quantity") + `), SUM(` + into(3, "quantity") + `), ` + count + `
				FROM movements GROUP BY sku
			) AS sides GROUP BY sku
		) AS sums WHERE a <> la OR h <> lh OR s <> ls OR n <> ln`,
	}, {
		"variant %q: the log has %s movements, numbered up to %s",
		"SELECT sku, " + count + " AS n, MAX(number) AS highest FROM movements GROUP BY sku HAVING n <> highest",
	}, {
		"variant %q: movement %s, of %s units from place %s to %s, is not one that the shop makes",
		`SELECT sku, number, quantity, from_place, to_place FROM movements
		WHERE quantity <= 0 OR from_place = to_place OR from_place NOT BETWEEN 0 AND 3 OR to_place NOT BETWEEN 0 AND 3
			OR (order_id = 0 AND parts = '' AND 2 IN (from_place, to_place)) OR (order_id <> 0 AND parts <> '')`,
	}, {
		"variant %q: the movements up to %s are of %s units in all, and their parts do not agree",
		`SELECT sku, number, quantity FROM ` + parts + ` GROUP BY sku, number, quantity
		HAVING SUM(` + quantity + `) <> quantity OR MAX(` + quantity + ` <= 0 OR (` + order + ` = 0 AND 2 IN (from_place, to_place)))`,
	}, {
		"variant %q: there is no product %q",
		"SELECT sku, product FROM variants WHERE NOT EXISTS (SELECT 1 FROM products WHERE handle = product)",
	}}
}

func (d dialect) text(field string) string { return fmt.Sprintf(d.jsonText, "$."+field) }

func (d dialect) number(field string) string { return fmt.Sprintf(d.jsonNumber, "$."+field) }

// term is one of the amounts in an order's terms.
func term(field string) string { return "COALESCE(JSON_EXTRACT(terms, '$." + field + "') + 0, 0)" }

func (d dialect) orderChecks() []check {
	lines := fmt.Sprintf(d.jsonList, "orders.terms", "$.items")
	parts, order, quantity := d.parts()
	return []check{{
		"order %s, variant %q: its status and refunds call for %s held and %s sold, but the log gives %s and %s",
		`SELECT * FROM (
			SELECT` + d.manyGroups + ` id, sku, SUM(h) AS h, SUM(s) AS s, SUM(lh) AS lh, SUM(ls) AS ls FROM (
				SELECT orders.id, ` + d.text("sku") + ` AS sku,
					(` + d.number("quantity") + `) * (status = 'pending') AS h,
					(` + d.number("quantity") + `) * (status IN ('confirmed', 'paid', 'fulfilled')) AS s, 0 AS lh, 0 AS ls
				FROM orders, ` + lines + `
				UNION ALL
				SELECT order_id, ` + d.text("sku") + `, 0, (` + d.number("quantity") + `) * ((orders.status = 'cancelled') - restock), 0, 0
				FROM refunds JOIN orders ON orders.id = order_id, ` + d.refundItems() + `
				UNION ALL
				SELECT order_id, sku, 0, 0, ` + into(2, "quantity") + `, ` + into(3, "quantity") + ` FROM movements WHERE order_id <> 0
				UNION ALL
				SELECT ` + order + `, sku, 0, 0, ` + into(2, quantity) + `, ` + into(3, quantity) + ` FROM ` + parts + ` WHERE ` + order + ` <> 0
			) AS sides GROUP BY id, sku
		) AS sums WHERE h <> lh OR s <> ls`,
	}, {
		"order %s: its total is %s, but its lines, discount, shipping and tax add up to %s",
		`SELECT * FROM (
			SELECT orders.id, orders.total AS total, SUM(` + d.number("price") + ` * ` + d.number("quantity") + ` - ` + d.number("discount") + `)
				+ MAX(` + term("shipping") + ` + ` + term("tax") + ` * (JSON_EXTRACT(terms, '$.tax_included') IS NULL)) AS parts
			FROM orders, ` + lines + ` GROUP BY orders.id
		) AS sums WHERE total <> parts`,
	}, {
		"tally %q of a coupon or a sale: stands at %s, but orders claim %s",
		`SELECT * FROM (
			SELECT tally, SUM(t) AS t, SUM(c) AS c FROM (
				SELECT tally, claimed AS t, 0 AS c FROM tallies
				UNION ALL
				SELECT ` + d.text("tally") + `, 0, ` + d.number("n") + ` FROM orders, ` + fmt.Sprintf(d.jsonList, "NULLIF(orders.claims, '')", "$") + `
				WHERE status NOT IN ('expired', 'cancelled')
			) AS sides GROUP BY tally
		) AS sums WHERE t <> c`,
	}, {
		"order %s: is %s with a hold until %s",
		`SELECT id, status, expires_at FROM orders
		WHERE (status = 'pending') <> (expires_at > 0) OR status NOT IN ('pending', 'confirmed', 'paid', 'fulfilled', 'expired', 'cancelled')`,
	}, {
		"order %s: is in the log of variant %q, but does not exist",
		`SELECT order_id, sku FROM movements WHERE order_id <> 0 AND NOT EXISTS (SELECT 1 FROM orders WHERE id = order_id)
		UNION
		SELECT ` + order + `, sku FROM ` + parts + ` WHERE ` + order + ` <> 0 AND NOT EXISTS (SELECT 1 FROM orders WHERE orders.id = ` + order + `)`,
	}}
}
