package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// In a stop, $new is a word that is new in each round, $code is the next code that the shop mails, and $totp is that of the operator's app.

func day(fromNow int) string { return time.Now().UTC().AddDate(0, 0, fromNow).Format(time.RFC3339) }

func allStops() []stop {
	return slices.Concat(catalogStops(), orderStops(), shopperStops(), operatorStops(), duplicateStops(), memberStops(), storefrontStops(), consolePages(), consoleStops(), commandStops())
}

func catalogStops() []stop {
	sale := func(from, until int, rest string) string {
		return fmt.Sprintf(`{"name":"Drop","starts_at":%q,"ends_at":%q,"items":[{"sku":"$new"}]%s}`, day(from), day(until), rest)
	}
	return []stop{
		api("POST /products", `{"handle":"$new","title":"A new cap","category":"cap","variants":[{"sku":"$new","price":4900,"stock":100}]}`),
		api("PATCH /products/$new", `{"title":"A newer cap"}`), api("PATCH /variants/$new", `{"price":5000}`),
		api("POST /imports", "sku,title,price,stock\nsheet-$new,From a sheet,49.00,5\n"),
		api("POST /imports?dry_run=true&counted_at=now", "sku,stock\nsku-1,5\n"),
		api("POST /images", "GIF89a\x01\x00\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;$new").names("image", "id"), api("GET /images/$image"), api("GET /images"), api("DELETE /images/$image"),
		api("POST /sales", sale(2, 3, "")).names("later", "id"), api("DELETE /sales/$later"),
		api("POST /sales", sale(-1, 1, `,"waiting_room":{"admit_per_second":10}`)).noted("with a queue").names("drop", "id"),
		api("POST /sales/$drop/pause"), api("POST /sales/$drop/resume"), api("PATCH /sales/$drop", `{"name":"The drop"}`),
		api("POST /products", `{"handle":"prize-$new","title":"A prize","variants":[{"sku":"prize-$new","price":4900,"stock":100}]}`).noted("for a draw"),
		api("POST /sales", fmt.Sprintf(`{"name":"Draw","starts_at":%q,"ends_at":%q,"draw":{"at":%q},"items":[{"sku":"prize-$new"}]}`, day(-1), day(2), day(1))).
			noted("with a draw").names("draw", "id"),
		api("GET /sales/$draw/draw"), api("GET /sales/$draw/entries"),
		api("GET /sales"), api("GET /sales/$sale"), api("GET /sales/$drop/waiting-room"),
		api("GET /products"), api("GET /products?limit=250"), api("GET /products?category=apron"), api("GET /products?q=blue+apron"),
		api("GET /products?q=b"), api("GET /products?q=amber+blue").noted("which never occur together"),
		api("GET /products/product-7"), api("GET /products/product-7/related"), api("GET /categories"),
		api("GET /inventory"), api("GET /inventory?sku_prefix=sku-7"), api("GET /inventory/sku-1"), api("POST /inventory/adjust", `{"sku":"sku-1","delta":1}`), api("POST /inventory/deduct", `{"sku":"sku-1","quantity":1}`),
		api("POST /coupons", `{"code":"$new","percent_off":10}`), api("PATCH /coupons/$new", `{"max_uses":100}`), api("GET /coupons/$new"), api("GET /coupons"),
		api("POST /coupon-batches", `{"count":1000,"percent_off":10}`).noted("1,000 codes").names("batch", "id"), api("GET /coupons?batch=$batch"),
		api("GET /coupon-batches"), api("GET /coupon-batches/$batch"), api("PATCH /coupon-batches/$batch", `{"disabled":true}`).noted("1,000 codes"),
	}
}

func orderStops() []stop {
	order := func(lines int) string {
		return fmt.Sprintf(`{"email":"buyer-$new@example.com","items":%s,"address":%s,"customer_id":"$new","coupon":"$new"}`, items(lines), address)
	}
	return []stop{
		api("POST /orders", order(1)).names("order", "id"), api("POST /orders/$order/cancel"),
		api("POST /orders", `{"customer_id":"$new","use_turn":true,"items":`, items(1), `,"shipping":500,"tax":100,"metadata":{"cart":"$new"}}`).noted("for an own shop").names("order", "id"),
		api("POST /orders/$order/cancel").noted("for an own shop"),
		api("POST /sales/$drop/queue-links", `{"customer_id":"$new","return_url":"https://shop.example.com"}`).keeps(`(?P<hosted>/queue/\d+/hosted/[\w-]+)`),
		page("GET $hosted"), page("POST /queue/$drop/hosted"), page("GET /queue/$drop/hosted"),
		api("POST /orders", order(20)).noted("20 lines").names("order", "id"), api("POST /orders/$order/extend", `{"hold_seconds":86400}`),
		api("POST /imports/transfers?dry_run=true", "order,amount\n$order,1\n7KM-4TQ-9XD,1\n"),
		api("POST /orders/$order/pay"), api("POST /orders/$order/fulfill", "{}"), api("POST /imports/tracking", "order,tracking\n$order,1Z$new\n"),
		api("PATCH /orders/$order", `{"note":"$new"}`), api("GET /orders?q=1Z$new"), api("GET /orders?email=3@example.com"), api("GET /orders?sale=$old_sale"),
		api("GET /exports/shipments?sale=$old_sale"), api("GET /exports/shipments").whole(),
		api("POST /orders/$order/refunds", `{"restock":true,"items":`, items(20), "}"),
		api("GET /orders/$order"), api("GET /orders/$order/payments"), api("GET /orders/$order/refunds"),
		api("POST /inventory/deduct?async", `{"sku":"sku-1","quantity":1}`).names("request", "request"), api("GET /requests/$request"),
		api("POST /quotes", `{"items":`, items(20), "}").noted("20 lines"), api("GET /payment-methods"),
		api("GET /orders"), api("GET /orders?limit=250"), api("GET /orders?after=$old_order"), api("GET /orders?reference=ref-50"),
		api("GET /orders?status=pending"), api("GET /orders?status=pending&after=$old_order"), api("GET /orders?status=confirmed"),
		api("GET /orders?status=fulfilled&after=$old_order"), api("GET /orders?customer_id=0"), api("GET /orders?customer_id=0&after=$old_order"),
		api("GET /orders?customer_id=7&status=fulfilled"), api("GET /orders?customer_id=7&status=pending"), api("GET /orders?customer_id=0&reference=ref-0"),
		api("POST /stripe/webhook", `{"type":"charge.refunded","data":{"object":{"payment_intent":"pi_50","currency":"usd"}}}`).as(""),
		api("POST /external/webhook", `{"order":"1","payment":"1","status":"open"}`).as("").noted("of another shop"),
		api("GET /exports/orders?status=confirmed"), api("GET /exports/orders?status=pending").whole(), api("GET /exports/orders?sale=$old_sale"),
		api("GET /exports/ledger?from=$old_start&until=$old_end").noted("one hour"), api("GET /exports/ledger?sale=$old_sale"),
		api("GET /exports/orders?from=$old_start&until=$old_end").noted("one hour"), api("GET /exports/movements?from=$old_start&until=$old_end").noted("one hour"),
	}
}

func shopperStops() []stop {
	const account = `{"email":"$new@example.com","password":"$key"}`
	stops := []stop{api("POST /sessions", "{}").as("").noted("a guest").names("shopper", "token")}
	for _, s := range slices.Concat([]stop{
		api("POST /sales/$drop/queue", "{}"), api("GET /sales/$drop/queue"),
		api("POST /proof", `{"email":"proof-$new@example.com"}`), api("POST /proof/confirm", `{"code":"$code"}`), api("GET /proof"), api("POST /accounts", account),
		api("POST /account/verification/confirm", `{"code":"$code"}`),
	}, each(20, func(n int) stop { return api("POST /cart/items", fmt.Sprintf(`{"sku":"sku-%d","quantity":1}`, n)) }),
		each(20, func(n int) stop { return api(fmt.Sprint("PUT /wishlist/product-", n)) }), []stop{
			api("POST /sessions", account).noted("merging 20 lines").names("shopper", "token"),
			api("POST /sales/$draw/entry", `{"email":"$new@example.com","items":[{"sku":"prize-$new","quantity":1}],`,
				`"address":`, address, "}"),
			api("GET /sales/$draw/membership"), api("GET /sales/$draw/entry"), api("DELETE /sales/$draw/entry"),
			api("GET /wishlist"), api("DELETE /wishlist/product-1"), api("GET /cart"), api("DELETE /cart/items/sku-1"), api("PUT /cart/items/sku-1", `{"quantity":2}`),
			api("POST /cart/checkout", `{"email":"$new@example.com","address":`, address, "}").noted("20 lines").names("mine", "id"),
			api("GET /orders").noted("a shopper's"), api("GET /orders/$mine"), api("POST /orders/$mine/cancel"),
			api("GET /account"), api("PATCH /account", `{"name":"A Buyer"}`), api("POST /account/verification"),
			api("POST /account/password", `{"old_password":"$key","new_password":"$key"}`), api("DELETE /sessions/current"),
		}) {
		stops = append(stops, s.as("shopper"))
	}
	return append(stops,
		api("POST /account/reset", `{"email":"$new@example.com"}`).as(""), api("POST /account/reset/confirm", `{"code":"$code","password":"$key"}`).as(""),
		api("POST /orders/$order/mail"), api("POST /orders/links", `{"email":"nobody-$new@example.com"}`).as(""),
		api("POST /sessions", `{"customer_id":"0"}`).noted("a customer"))
}

// each repeats a stop, of which the last is reported.
func each(count int, nth func(int) stop) (stops []stop) {
	for n := range count {
		stops = append(stops, nth(n+1))
		stops[n].aside = n+1 < count
	}
	return stops
}

func operatorStops() []stop {
	return []stop{
		api("GET /settings"), api("PATCH /settings", `{"payments":{"methods":["test","manual"]}}`),
		api("GET /switches"), api("PUT /switches/search", `{"state":"auto"}`),
		api("GET /breakers"), api("POST /breakers/gateway/trip"), api("POST /breakers/gateway/reset"),
		api("POST /webhooks", `{"url":"$outside","events":["stock.*"]}`).names("hook", "id"), api("GET /webhooks"), api("GET /webhooks/$hook"),
		api("GET /webhooks/$hook/deliveries"), page("GET /console/settings/webhooks/$hook"), api("POST /webhooks/$hook/replay", `{"since":"`, day(-1), `"}`), api("DELETE /webhooks/$hook"),
		api("GET /attention").keeps(`"id":"(?P<first>\d+)".*?"id":"(?P<second>\d+)"`), api("POST /attention/$first/retry"), api("POST /attention/$second/dismiss"),
		page("GET /healthz"), page("GET /readyz"), page("GET /metrics").as("key"), api("GET /openapi.json"), page("GET /docs"),
	}
}

func memberStops() []stop {
	var file strings.Builder
	for n := range 1000 {
		fmt.Fprintf(&file, "member-%d@example.com\n", n)
	}
	const fan = `{"sku":"rare-$new","email":"fan-$new@example.com"}`
	return []stop{
		api("POST /products", `{"handle":"rare-$new","title":"A rare cap","variants":[{"sku":"rare-$new","price":4900,"stock":0}]}`).noted("sold out"),
		api("POST /sales", fmt.Sprintf(`{"name":"Members","starts_at":%q,"ends_at":%q,"items":[{"sku":"rare-$new"}]}`, day(-1), day(1))).noted("for members").names("closed", "id"),
		api("POST /subscriptions", fan), api("GET /subscriptions?sku=rare-$new"), api("GET /demand"), page("GET /console/demand"),
		api("PUT /sales/$closed/members", `{"customer_ids":["0"],"subscribers":true}`), api("DELETE /sales/$closed/members"),
		api("POST /sales/$closed/members/import", file.String()).noted("1,000 addresses"), api("PATCH /sales/$closed/members", `{"add":{"customer_ids":["0"]}}`),
		api("GET /sales/$closed/members"), page("GET /console/sales/$closed/members"), api("POST /subscriptions/cancel", fan),
	}
}

func cleanAudit() stop { return api("GET /audit").keeps(`"differences":\[\]`) }

func storefrontStops() []stop {
	const account = "email=web-$new@example.com&password=$key"
	const home = "&name=A+Buyer&line1=1+High+Street&city=Springfield&region=MA&postal_code=01101&country=US"
	checkout := []stop{
		page("GET /checkout").keeps(`name="expected_total" value="(?P<total>\d+)"`),
		page("POST /checkout", "email=web-$new@example.com&payment=test&expected_total=$total", home).keeps(`^/orders/(?P<bought>\d+)`),
	}
	return slices.Concat([]stop{
		page("GET /"), page("GET /products"), page("GET /products?category=apron"), page("GET /search?q=blue"), page("GET /products/product-9"), page("GET /language/en"),
		page("POST /console/settings", "do=save-legal&contact=Contact&terms=Terms&privacy=Privacy"),
		page("GET /orders/find"), page("POST /orders/find", "email=nobody-$new@example.com"),
		page("GET /account/sign-in"), page("GET /account/sign-up"), page("GET /account/forgot"), page("GET /account/reset"), page("GET /account/verify"),
		page("POST /account/sign-up", account), page("POST /account/verify", "code=$code"), page("GET /account"), page("GET /terms"), page("GET /contact"), page("GET /prove"), page("GET /address-fields?country=JP"), page("GET /privacy"),
		page("GET /draw/$draw?sku=prize-$new"), page("POST /draw/$draw?sku=prize-$new", "email=web-$new@example.com", home), page("GET /draw/$draw"),
		page("GET /members/$closed"), page("POST /members/$closed", "email=web-$new@example.com"), page("POST /prove/confirm", "code=$code"), page("GET /notify/rare-$new"),
		page("POST /notify/rare-$new", "sku=rare-$new&email=web-$new@example.com").keeps(`^(?P<subscriptions>/subscriptions/.+)`), page("GET $subscriptions"), page("POST $subscriptions"),
		page("POST /queue/$drop"), page("GET /queue/$drop"), page("GET /queue/$drop/turn"), page("POST /wishlist", "add=product-1"), page("GET /wishlist"),
		page("GET /checkout?sku=sku-2").noted("Buy now"), page("POST /products/product-1", "sku=sku-1"),
	}, checkout, []stop{page("POST /orders/$bought"), page("POST /orders/$bought/again")},
		each(20, func(n int) stop { return page("POST /cart", fmt.Sprint("sku=sku-", n)) }),
		[]stop{page("GET /cart").noted("20 lines"), checkout[0].noted("20 lines"), checkout[1].noted("20 lines"),
			page("GET /orders/$bought").noted("20 lines").keeps(`(?s)href="(?P<pay>/pay/[^"]+)".*(?P<private>/order/\d+/[\w-]+)`), page("GET $private"), page("GET /orders"),
			page("GET $pay").awaits("/test"), page("GET $pay/back"), page("GET $pay").awaits("/test").setAside(), page("GET $pay/test"), page("POST $pay/test", "choice=pay"), page("GET $pay/return"),
			page("GET /orders/$bought/receipt"), page("GET $private/receipt"), page("GET /console/orders/$bought/receipt"),
			page("POST /account", "do=sign-out"), page("POST /account/forgot", account), page("POST /account/reset", "code=$code&password=$key"),
			page("POST /account/sign-in", account), page("POST /account", "do=sign-out"),
		})
}

func commandStops() []stop {
	return []stop{
		cli("version"), cli("doctor --db $db"), cli("key create --db $db"), cli("key list --db $db").keeps(`(?P<made>\d{10,})`), cli("key confirm $made --db $db"), cli("key revoke $made --db $db"),
		cli("operator add $new@example.com --db $db"), cli("operator reset $new@example.com --db $db"), cli("operator list --db $db"),
		cli("operator role $new@example.com packer --db $db"), cli("operator remove $new@example.com --db $db"),
		cli("customer export 3@example.com --db $db"), cli("customer erase buyer-$new@example.com --customer-id $new --db $db"),
		cli("import $dir/catalog.csv --db $db").noted("unchanged").whole(),
		cli("export products --db $db").whole(), cli("export orders --db $db").whole(), cli("export movements --db $db").whole(), cli("export ledger --db $db").whole(), cli("audit --db $db").whole(),
		cli("backup $dir/$new.db --db $db").whole().onSQLite(), cli("reopen --no-wait --db $dir/$new.db").whole().onSQLite(), cli("restored --db $dir/$new.db").whole().onSQLite(),
		cli("copy --db $dir/$new.db --to $mysql").whole().onSQLite(), cli("reset-secrets --secret-key $new$new --db $dir/$new.db").whole().onSQLite(),
		cli("rehearse --buyers 1500 --stock 1000 --db $db").whole(),
	}
}
