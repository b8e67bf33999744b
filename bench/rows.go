package main

import (
	"context"
	"net/http"
	"slices"
)

// A row compares the rates of two subjects. Without a second, its subject has a bound.
type row struct {
	id               string
	subject, against *subject
	atLeast          float64 // zero for no target
}

func (r row) String() string {
	if r.against == nil {
		return r.subject.name
	}
	return r.subject.name + ", against " + r.against.name
}

// A subject is one server under one load, on a new database. Rows that follow each other share its sample.
type subject struct {
	name       string
	mysql      bool     // SQLite unless set
	onGroup    bool     // with mysql: on a group of three, not one server
	products   int      // sku-1, sku-2 and so on, each a product of its own: 1 unless given
	soldOut    bool     // they have no stock
	withRedis  bool     // Doorbuster is given --redis
	blackHole  bool     // Stripe is set up, at an address that never answers
	silentMail bool     // with blackHole: so is a mail server, and mail waits
	flags      []string // for doorbuster serve
	baseline   string   // the design in ./baseline that takes the load, if Doorbuster does not
	released   bool     // the release takes the load, and not the code that is checked out
	prelude    bool     // it has no trial of its own, but is the start of the one that it is compared with
	load       load

	prepare func(context.Context, *trial) error            // optional: runs once the products exist
	drive   func(context.Context, *trial) (*sample, error) // optional: replaces running the load for the set time
}

func rows() []row {
	orders := load{script: "orders", status: http.StatusCreated, ordersEach: 1}
	lone := orders
	lone.connections = 1
	refusals := load{script: "orders", status: http.StatusConflict}
	reads := load{script: "product", status: http.StatusOK}
	browsing := load{script: "paths", status: http.StatusOK}
	buyNow := load{script: "buy-now", status: http.StatusCreated, ordersEach: 1}
	journeys := load{script: "journeys", stateful: true, status: http.StatusCreated, along: []int{http.StatusOK}, ordersEach: 1}
	cardOrders := load{script: "card-orders", status: http.StatusCreated, ordersEach: 1}
	payments := load{script: "stripe-events", status: http.StatusOK}

	var (
		hotMySQL    = &subject{name: "orders, one SKU, MySQL", mysql: true, load: orders}
		spreadMySQL = &subject{name: "orders, 10,000 SKUs, MySQL", mysql: true, products: 10_000, load: orders}
		loneMySQL   = &subject{name: "orders, one connection, MySQL", mysql: true, load: lone}
		hotSQLite   = &subject{name: "orders, one SKU, SQLite", load: orders}
		soldOut     = &subject{name: "refusals once sold out, SQLite", soldOut: true, load: refusals}

		read           = &subject{name: "cached product reads", load: reads}
		saleMySQL      = &subject{name: "buy now with a limit and a coupon, MySQL", mysql: true, load: buyNow, prepare: openSale}
		saleSQLite     = &subject{name: "buy now with a limit and a coupon, SQLite", load: buyNow, prepare: openSale}
		journeysMySQL  = &subject{name: "whole journeys, one SKU, MySQL", mysql: true, load: journeys}
		lockedJourneys = &subject{name: "whole journeys with Redis locks, MySQL", mysql: true, load: journeys, prepare: addRedis, drive: runLocked}
		largeCatalog   = &subject{name: "searches and deep pages, 100,000 products", products: 100_000, load: browsing, prepare: listPaths}
		smallCatalog   = &subject{name: "searches and deep pages, 10,000 products", products: 10_000, load: browsing, prepare: listPaths}

		unanswered = &subject{name: "card orders while Stripe and a webhook hang, MySQL", mysql: true, blackHole: true, load: cardOrders, drive: orderIntoTheVoid}
		streamed   = &subject{name: "orders with the event stream on, MySQL", mysql: true, withRedis: true, load: orders, drive: streamOrders}
		paid       = &subject{name: "Stripe's payment webhooks, one SKU, MySQL", mysql: true, blackHole: true, load: payments, drive: payOrders}

		empty      = &subject{name: "an empty net/http handler", baseline: "empty", load: reads}
		hotEach    = &subject{name: "a transaction per order, one SKU", mysql: true, baseline: "transaction", load: orders}
		spreadEach = &subject{name: "a transaction per order, 10,000 SKUs", mysql: true, products: 10_000, baseline: "transaction", load: orders}
		loneEach   = &subject{name: "a transaction per order, one connection", mysql: true, baseline: "transaction", load: lone}
		redisLock  = &subject{name: "a Redis lock and a transaction per order", mysql: true, baseline: "lock", load: orders}
		counter    = &subject{name: "a Redis Lua counter, not durable", baseline: "counter", load: orders}
	)
	return slices.Concat(shopperRows(hotMySQL, hotSQLite), []row{
		{"hot-mysql", hotMySQL, hotEach, 15},
		{"redis-lock", hotMySQL, redisLock, 18},
		{"spread-mysql", spreadMySQL, spreadEach, 4.5},
		{"lone-mysql", loneMySQL, loneEach, 0.6},
		{"hot-sqlite", hotSQLite, counter, 0.35},
		{"sold-out", soldOut, hotSQLite, 1.5},
		{"read", read, empty, 0.6},
		{"buy-now-mysql", saleMySQL, hotMySQL, 0.6},
		{"buy-now-sqlite", saleSQLite, hotSQLite, 0.6},
		{"journeys", journeysMySQL, hotEach, 4},
		{"checkout-redis", lockedJourneys, journeysMySQL, 0.7},
		{"catalog", largeCatalog, smallCatalog, 0.5},
		{"hanging", unanswered, hotMySQL, 0.9},
		{"stream", streamed, hotMySQL, 0.7},
		{"payments", paid, hotMySQL, 0.5},
		{id: "expiry-sqlite", subject: &subject{name: "orders while 100,000 holds expire, SQLite", load: orders, drive: expireHolds}},
		{id: "expiry-mysql", subject: &subject{name: "orders while 100,000 holds expire, MySQL", mysql: true, load: orders, drive: expireHolds}},
	},
		storefrontRows(empty, hotSQLite), []row{consoleRow(), duplicatesRow()}, overloadRows(orders, buyNow, hotMySQL, saleSQLite), fileRows(hotSQLite), groupRows(orders),
		untunedRows("SQLite", hotSQLite, counter), untunedRows("MySQL", hotMySQL, counter),
	)
}
