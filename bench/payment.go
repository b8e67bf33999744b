package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/stripe/stripe-go/v85"
)

// payOrders measures Stripe's webhooks, each of which pays another order of the one SKU.
func payOrders(ctx context.Context, t *trial) (*sample, error) {
	// For twice as long as they are then paid, so that the orders cannot run out.
	if _, err := t.run(ctx, load{script: "card-orders", status: http.StatusCreated, ordersEach: 1}, warmUp+t.Duration, nil); err != nil {
		return nil, err
	}
	// At the pace that Stripe allows, making so many payment pages would take an hour.
	_, err := t.db.ExecContext(ctx, `INSERT INTO payments (order_id, id, method, status, amount, currency, refunded, surplus, created_at, session, intent, link)
		SELECT orders.id, orders.id, 'stripe', 'open', total, 'USD', 0, FALSE, orders.created_at, CONCAT('cs_test_', orders.id), '', '{}'
		FROM orders LEFT JOIN payments ON order_id = orders.id WHERE order_id IS NULL`)
	if err != nil {
		return nil, err
	}
	if err := listEvents(ctx, t); err != nil {
		return nil, err
	}

	result, err := t.run(ctx, t.load, t.Duration/2, nil)
	if err != nil {
		return nil, err
	}
	var paid int64
	if err := t.db.QueryRowContext(ctx, "SELECT COUNT(*) FROM orders WHERE status = 'paid'").Scan(&paid); err != nil {
		return nil, err
	}
	if paid < result.counted || paid > result.counted+defaultConnections {
		return nil, fmt.Errorf("%d webhooks were acknowledged, but %d orders are paid", result.counted, paid)
	}
	return result, nil
}

// listEvents lists how every event ends, and then for each open payment a signature and how its event begins.
func listEvents(ctx context.Context, t *trial) error {
	// A real session has some 2 kB of fields that the shop must hash and skip.
	var end strings.Builder
	for i := range 60 {
		fmt.Fprintf(&end, `,"a_field_of_no_interest_%d":null`, i)
	}
	end.WriteString("}}}")

	rows, err := t.db.QueryContext(ctx, "SELECT id, amount FROM payments WHERE status = 'open' ORDER BY order_id")
	if err != nil {
		return err
	}
	defer rows.Close()
	list, now := bytes.NewBufferString(end.String()+"\n"), time.Now()
	for rows.Next() {
		var id, amount int64
		if err := rows.Scan(&id, &amount); err != nil {
			return err
		}
		start := fmt.Sprintf(`{"id":"evt_%d","type":"checkout.session.completed","livemode":false,"data":{"object":{"id":"cs_test_%[1]d",`+
			`"mode":"payment","status":"complete","payment_status":"paid","payment_intent":"pi_%[1]d","currency":"usd","amount_total":%d,`+
			`"metadata":{"doorbuster_order":"%[1]d","doorbuster_payment":"%[1]d"}`, id, amount)
		fmt.Fprintf(list, "t=%d,v1=%x %s\n", now.Unix(), stripe.ComputeSignature(now, []byte(start+end.String()), stripeSecret), start)
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return os.WriteFile(t.listFile(), list.Bytes(), 0o600)
}
