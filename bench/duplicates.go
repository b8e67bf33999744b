package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

const duplicatesMaxMiB = 300

// duplicatesRow has a target of ten times the entries in twelve times the time.
func duplicatesRow() row {
	large := &subject{name: "entries searched for duplicates, a million", drive: searchEntries(1_000_000)}
	small := &subject{name: "entries searched for duplicates, 100,000", drive: searchEntries(100_000)}
	return row{"duplicates", large, small, 0.84}
}

// In each twenty of these entries, two share a household and two others a phone. Each five share a network.
const entriesToSearch = `
	INSERT INTO entries (id, sale, state, excluded, order_id, shopper, mailbox, household, network, items, note, details)
	SELECT {sale} + 1 + n, {sale}, 'entered', FALSE, 0, CONCAT('guest:', n), CONCAT('p:mailbox-of-entrant-', n),
		CONCAT('household-of-entry-', n - (n % 20 = 1)), CONCAT('n:network-of-entry-', n - n % 5), '[{"sku":"sku-1","quantity":1}]', '',
		CONCAT('{"email":"buyer-', n, '@example.com","address":{"name":"A Buyer","line1":"', n, ' High Street","city":"Springfield",',
			'"region":"MA","postal_code":"01101","country":"US","phone":"+1 ', 4130000000 + n - (n % 20 = 3), '"},"saved_at":"2027-01-01T00:00:00Z"}')
	FROM {numbers}`

// searchEntries times the first answer about a draw's duplicates, and checks it.
func searchEntries(entries int) func(context.Context, *trial) (*sample, error) {
	return func(ctx context.Context, t *trial) (*sample, error) {
		const sale = `{"name":"Draw","starts_at":%q,"ends_at":%q,"draw":{"at":%q},"items":[{"sku":"sku-1"}]}`
		if _, err := t.call(ctx, "POST /sales", fmt.Sprintf(sale, day(-1), day(2), day(1))); err != nil {
			return nil, err
		}
		var id string
		err := t.db.QueryRowContext(ctx, "SELECT MAX(id) FROM sales").Scan(&id)
		for from := 0; err == nil && from < entries; from += historyStep {
			err = t.exec(ctx, strings.NewReplacer("{sale}", id, "{numbers}", numbers(from, min(historyStep, entries-from))).Replace(entriesToSearch))
		}
		if err != nil {
			return nil, err
		}

		began := time.Now()
		answer, err := t.call(ctx, "GET /sales/"+id+"/duplicates", "")
		for err != nil && strings.Contains(err.Error(), "being searched") {
			answer, err = t.call(ctx, "GET /sales/"+id+"/duplicates", "")
		}
		if err != nil {
			return nil, err
		}
		result := &sample{subject: t.subject, counted: int64(entries), took: time.Since(began)}
		var counts struct{ Searched, Found, Hints int }
		if err := json.Unmarshal(answer, &counts); err != nil || counts.Searched != entries || counts.Found != entries/10 || counts.Hints != entries/5 {
			return nil, fmt.Errorf("the search of %d entries answered %+v: %.200s", entries, counts, answer)
		}
		if result.cpu, err = t.server.cpu(); err != nil {
			return nil, err
		}
		peak, err := t.server.peakMiB()
		result.bound = growth("the whole server process", peak, duplicatesMaxMiB)
		return result, err
	}
}

// duplicateStops make a draw with two entries of one household. The block is lifted, so that other stops meet none.
func duplicateStops() []stop {
	const address = `{"name":"A Buyer","line1":"1 High Street","city":"Springfield","region":"MA","postal_code":"01101","country":"US"}`
	aside := stop.setAside
	stops := []stop{
		aside(api("POST /products", `{"handle":"twice-$new","title":"A cap","variants":[{"sku":"twice-$new","price":4900,"stock":100}]}`)),
		aside(api("POST /sales", fmt.Sprintf(`{"name":"Draw","starts_at":%q,"ends_at":%q,"draw":{"at":%q},"items":[{"sku":"twice-$new"}]}`, day(-1), day(2), day(1))).names("twice", "id")),
	}
	for _, who := range []string{"a", "b"} {
		stops = append(stops,
			aside(api("POST /sessions", `{"customer_id":"`, who, `-$new"}`).names("entrant", "token")),
			aside(api("POST /sales/$twice/entry", `{"email":"`, who, `-$new@example.com","items":[{"sku":"twice-$new","quantity":1}],"address":`, address, "}").as("entrant").names("kept", "id")))
	}
	return append(stops,
		api("GET /sales/$twice/duplicates").noted("two entries").names("group", "id"), page("GET /console/sales/$twice/duplicates"), page("GET /console/sales/$twice/duplicates/$group"),
		form("/sales/$twice/duplicates/$group", "keep-duplicate"), form("/sales/$twice/duplicates/$group", "readmit-group"),
		api("POST /sales/$twice/duplicates/$group/keep", `{"id":"$kept"}`), api("PATCH /sales/$twice/entries/$kept", `{"excluded":true}`),
		api("GET /sales/$old_sale/duplicates"),
		api("POST /blocks", `{"email":"blocked-$new@example.com"}`).names("block", "id"), api("GET /blocks"), api("GET /blocks?email=blocked-$new@example.com"),
		page("GET /console/sales/blocks"), api("DELETE /blocks/$block"),
		form("/sales/blocks", "block", "email=blocked-$new@example.com"), form("/sales/blocks", "lift-block"))
}
