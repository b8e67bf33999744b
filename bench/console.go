package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"
)

const visitsEach = 41

// consoleRow compares each page of the console at two sizes, and reports the one that slows most.
func consoleRow() row {
	var before []*sample
	reported := new(sample)
	unthrottled := []string{"--throttle-requests=off"} // one address makes every visit
	small := &subject{name: "the same page, 10,000 orders", flags: unthrottled, drive: func(ctx context.Context, t *trial) (_ *sample, err error) {
		if before, _, err = timeConsole(ctx, t, 10_000); err == nil {
			*reported = *before[0]
		}
		return reported, err
	}}
	large := &subject{name: "the console's page that slows most, 1,000,000 orders", flags: unthrottled, drive: func(ctx context.Context, t *trial) (*sample, error) {
		after, pages, err := timeConsole(ctx, t, 1_000_000)
		if err != nil {
			return nil, err
		}
		worst, slowing := 0, func(i int) float64 { return before[i].rate() / after[i].rate() }
		for i, page := range pages {
			fmt.Fprintf(os.Stderr, "%8.2f ms, then %6.2f ms  /console%s\n", before[i].p50.Seconds()*1000, after[i].p50.Seconds()*1000, page)
			if slowing(i) > slowing(worst) {
				worst = i
			}
		}
		before[worst].peakMiB = reported.peakMiB
		*reported = *before[worst]
		return after[worst], nil
	}}
	return row{"console", large, small, 0.5}
}

// timeConsole visits the pages in turn, one at a time. A page's rate is that of its median visit.
func timeConsole(ctx context.Context, t *trial, orders int64) (samples []*sample, pages []string, err error) {
	client, err := signInToConsole(ctx, t)
	if err != nil {
		return nil, nil, err
	}
	sale, order, err := firstOrder(ctx, t)
	if err != nil {
		return nil, nil, err
	}
	report := fmt.Sprintf("/sales/%d/report", sale)
	if err := poll(func() (bool, error) {
		page, err := visit(client, t.server.url+"/console"+report)
		return strings.Contains(page, "accounted for"), err
	}); err != nil {
		return nil, nil, err
	}
	if err := multiplyOrder(ctx, t, order, orders); err != nil {
		return nil, nil, err
	}

	middle := order + orders/2
	pages = []string{
		"", "/orders", fmt.Sprint("/orders?after=", middle), "/orders?status=pending", "/orders?status=paid", "/orders?status=cancelled",
		fmt.Sprintf("/orders?q=%d@example.com", orders/2), fmt.Sprint("/orders?q=ref-", orders/2), fmt.Sprint("/orders?q=", middle),
		fmt.Sprint("/orders/", middle), "/products", "/products/edit/product-1", "/products/stock?sku=sku-1", "/sales", fmt.Sprint("/sales/", sale), report,
		"/coupons", "/attention", "/controls", "/settings", "/log",
	}
	times := make([][]time.Duration, len(pages))
	for range visitsEach {
		for i, page := range pages {
			began := time.Now()
			if _, err := visit(client, t.server.url+"/console"+page); err != nil {
				return nil, nil, err
			}
			times[i] = append(times[i], time.Since(began))
		}
	}
	for _, took := range times {
		slices.Sort(took)
		samples = append(samples, &sample{subject: t.subject, counted: 1, took: took[visitsEach/2], p50: took[visitsEach/2], p99: took[visitsEach-1]})
	}
	return samples, pages, nil
}

func signInToConsole(ctx context.Context, t *trial) (*http.Client, error) {
	link, err := command(ctx, t.program("doorbuster"), "operator", "add", "bench@example.com", "--db", t.dbURL, "--public-url", t.server.url).Output()
	if err != nil {
		return nil, err
	}
	jar, _ := cookiejar.New(nil) // it cannot fail
	client := &http.Client{Jar: jar}
	response, err := client.PostForm(strings.TrimSpace(string(link)), url.Values{"password": {operatorKey}})
	if err != nil {
		return nil, err
	}
	return client, response.Body.Close()
}

func visit(client *http.Client, address string) (string, error) {
	response, err := client.Get(address)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK || response.Request.URL.String() != address {
		return "", fmt.Errorf("%s: %s at %s", address, response.Status, response.Request.URL)
	}
	return string(page), err
}

func firstOrder(ctx context.Context, t *trial) (sale, order int64, err error) {
	now := time.Now()
	if _, err := t.call(ctx, "POST /sales", fmt.Sprintf(`{"name":"Drop","starts_at":%q,"ends_at":%q,"items":[{"sku":"sku-1"}]}`,
		now.Add(-time.Minute).Format(time.RFC3339), now.Add(time.Hour).Format(time.RFC3339))); err != nil {
		return 0, 0, err
	}
	if _, err := t.call(ctx, "POST /orders", `{"email":"first@example.com","items":[{"sku":"sku-1","quantity":1}],"hold_seconds":86400}`); err != nil {
		return 0, 0, err
	}
	err = t.db.QueryRowContext(ctx, "SELECT sales.id, orders.id FROM sales, orders").Scan(&sale, &order)
	return sale, order, err
}

// multiplyOrder copies an order in SQL, with its payment, movement and labels: placing a million would take minutes.
func multiplyOrder(ctx context.Context, t *trial, order, orders int64) error {
	t.told = orders
	numbers := fmt.Sprintf("WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < %d) ", orders-1)
	for _, statement := range []string{
		numbers + `INSERT INTO orders (id, status, expires_at, created_at, total, refunded, email, terms, claims)
			SELECT id + n, CASE n % 3 WHEN 0 THEN 'pending' WHEN 1 THEN 'paid' ELSE 'fulfilled' END, expires_at * (n % 3 = 0),
			created_at, total, 0, n || '@example.com', terms, claims FROM orders CROSS JOIN numbers WHERE id = ?1`,
		numbers + `INSERT INTO payments (order_id, id, method, status, amount, currency, refunded, surplus, created_at, session, intent, link)
			SELECT ?1 + n, n, 'manual', 'paid', 4900, 'USD', 0, 0, 1, '', '', '{}' FROM numbers WHERE n % 3 <> 0`,
		numbers + "INSERT INTO movements (sku, number, moved_at, quantity, from_place, to_place, order_id) SELECT 'sku-1', n + 2, 1, 1, 1, 2, ?1 + n FROM numbers",
		numbers + "INSERT INTO order_labels SELECT 'email', n || '@example.com', ?1 + n FROM numbers",
		numbers + "INSERT INTO order_labels SELECT 'reference', 'ref-' || n, ?1 + n FROM numbers",
		fmt.Sprintf(`UPDATE documents SET content = '{"Through":"' || (?1 + %d) || '"}' WHERE id = 3`, orders),
	} {
		if _, err := t.db.ExecContext(ctx, statement, order); err != nil {
			return err
		}
	}
	_, err := t.db.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}
