package main

import (
	"slices"
	"time"
)

// consolePages change nothing, and need no earlier stop.
func consolePages() (stops []stop) {
	for _, path := range []string{
		"", "/orders", "/orders?after=$old_order", "/orders?status=pending", "/orders?status=paid", "/orders?status=cancelled", "/orders?q=3@example.com",
		"/orders?q=a+buyer", "/orders?q=01101", "/orders?q=nobody", "/orders?status=to_ship", "/shipping", "/shipping/picks", "/shipping/slips",
		"/orders?q=ref-50", "/orders?q=$old_order", "/orders/$old_order", "/products", "/products/edit/product-1", "/products/stock?sku=sku-1", "/products/inventory",
		"/sales", "/sales/$sale", "/sales/$old_sale/report", "/coupons", "/attention", "/controls", "/settings", "/log",
	} {
		stops = append(stops, page("GET /console"+path))
	}
	return stops
}

func finishedReport() stop {
	return page("GET /console/sales/$old_sale/report").noted("until it is made").awaits(`(?s)^\n.*accounted for`)
}

func consoleStops() (stops []stop) {
	for _, path := range []string{
		"/orders/transfers", "/shipping/tracking", "/orders/selected?id=$old_order", "/products?q=blue", "/products/new", "/import", "/export",
		"/sales/new", "/sales/drop", "/sales/$draw/draw", "/coupons/$batch", "/coupons/code/$new", "/care", "/care/backups", "/care/people",
		"/settings/payments", "/settings/shipping", "/settings/tax", "/settings/mail", "/settings/challenge", "/settings/webhooks", "/settings/keys", "/team", "/account", "/sign-in",
	} {
		stops = append(stops, page("GET /console"+path))
	}
	return slices.Concat(stops, []stop{finishedReport()}, catalogForms(), saleForms(), orderForms(), settingsForms(), staffForms())
}

// unsentForms would reach a real service, which the survey has no stand-in for.
func unsentForms() []string { return []string{"connect-challenge"} }

func catalogForms() []stop {
	const stock = "/products/stock?sku=made-$new"
	return []stop{
		form("/products/new", "save-product", "title=Made&handle=made-$new&sku.0=made-$new&price.0=49&stock.0=100"),
		form("/products/edit/made-$new", "save-product", "title=Remade").noted("an edit"),
		form(stock, "add-stock", "units=10"), form(stock, "set-stock", "available=200"),
		form("/import", "check-import").uploading("file", "sku,title,price,stock\nupload-$new,From a file,49.00,5\n"), form("", "import"),
		form("/coupons", "create-coupon", "code=made-$new&off=10"), form("/coupons/code/made-$new", "save-coupon", "uses=50"),
		form("/coupons/code/made-$new", "disable-coupon"), form("/coupons/code/made-$new", "enable-coupon"),
		form("/coupons", "create-codes", "count=1000&off=10").keeps(`/coupons/(?P<codes>\d+)`), form("/coupons/$codes", "save-codes", "ends=", minute(2)),
		form("/coupons/$codes", "disable-codes"), form("/coupons/$codes", "enable-codes"),
	}
}

// minute is a day from now, as a form takes it.
func minute(days int) string { return time.Now().UTC().AddDate(0, 0, days).Format("2006-01-02T15:04") }

func saleForms() []stop {
	const made, members, id = "/sales/$made", "/sales/$made/members", `/sales/(?P<made>\d+)`
	return []stop{
		form("/sales/drop", "create-drop", "title=Drop+$new&sku.0=drop-$new&price.0=49&stock.0=100&starts=", minute(2), "&ends=", minute(3)).keeps(id),
		form(members, "add-members", "emails=one@example.com%0Atwo@example.com"), form(members, "set-opening", "until=", minute(2)),
		form(members, "remove-member"), form(members, "delete-members"), form(made, "delete-sale"),
		form("/sales/new", "create-sale", "name=Made&sku.0=made-$new&room=on&afterwards=closed&starts=", minute(-1), "&ends=", minute(1)).keeps(id),
		form(made, "save-sale", "name=Remade"), form(made, "pause"), form(made, "resume"), form("?sale=$made", "set-rate", "rate=30"),
		form(made, "end-sale"), form(made, "release"), form("/demand", "set-notify-pace", "pace=200"),
		form("/sales/$twice/draw", "draw-now"),
	}
}

func orderForms() []stop {
	const order = "/orders/$order"
	place := api("POST /orders", `{"email":"desk-$new@example.com","items":`, items(2), `,"address":`, address, "}").keeps(`"id":"(?P<order>\d+)".*?"total":(?P<dollars>\d+)00`).setAside()
	return []stop{
		place, form(order, "extend"), form(order, "save-order-email", "email=desk2-$new@example.com"), form(order, "save-order-address", "line1=2+High+Street"),
		form(order, "save-order-note", "note=Fragile"), form(order, "pay"), form(order, "fulfil"), form(order, "save-order-tracking", "tracking_number=2Z$new"),
		form(order, "mail-again"), form(order, "refund", "units.0=1"), form(order, "refund-all"),
		place, form(order, "cancel"),
		place, form("/orders/transfers", "check-transfers").uploading("file", "order,amount\n$order,$dollars\n"), form("", "import-transfers"),
		form("/shipping/tracking", "check-tracking").uploading("file", "order,tracking\n$order,3Z$new\n"), form("", "import-tracking"),
		form("/attention", "retry"), form("/attention", "dismiss"),
	}
}

func settingsForms() []stop {
	return []stop{
		form("/settings", "save-basics", "name=Shop+$new"), form("/settings", "save-look", "tagline=$new"), form("/settings", "save-limits", "unpaid=4"),
		form("/settings", "save-legal", "contact=$new"), form("/settings/payments", "save-payments", "instructions=$new"),
		form("/settings/shipping", "save-shipping"), form("/settings/tax", "save-tax"),
		form("/settings/payments", "check-stripe"), form("/settings/payments", "check-external"), form("/settings/mail", "test-mail"),
		form("/settings/webhooks", "add-webhook", "url=$outside/$new&events=stock.*"), api("GET /webhooks").names("hook", "id").setAside(),
		api("POST /inventory/adjust", `{"sku":"sku-1","delta":1}`).setAside(), api("GET /webhooks/$hook/deliveries").awaits(`(?P<event>evt_\w+)`).setAside(),
		form("/settings/webhooks/$hook", "replay", "event=$event"), form("/settings/webhooks/$hook", "delete-webhook"),
		form("/settings/keys", "create-key", "name=$new"), form("/settings/keys", "revoke-key"),
		form("/controls", "switch", "subject=search&state=auto"), form("/controls", "trip", "subject=smtp"), form("/controls", "reset", "subject=smtp"),
		form("/care/people", "export-person", "email=3@example.com"), form("/care/people", "erase-person", "sure=on&email=$new@example.com"),
		form("/care/backups", "back-up").whole().onSQLite(),
	}
}

func staffForms() []stop {
	const packer, other, password = "subject=packer-$new@example.com", "subject=other-$new@example.com", "password=$key"
	signIn := form("/sign-in", "sign-in", "email=$operator&", password)
	return []stop{
		form("/team", "invite", "role=packer&email=packer-$new@example.com"), form("/team", "invite-again", packer),
		form("/team", "set-role", packer, "&role=manager"), form("/team", "remove-operator", packer),
		page("GET /console/account").keeps(`id="authenticator">(?P<authenticator>[^<]+)`).setAside(),
		form("/account", "start-two-step", password, "&code=$totp"), form("/account", "replace-recovery-codes", password), form("/account", "end-two-step", password),
		form("/account", "change-password", password, "&new_password=$key"),
		page("POST /console/sign-in", "email=$operator&", password).setAside(), form("/account", "sign-out-elsewhere"),
		form("/account", "sign-out"),
		cli("operator add other-$new@example.com --db $db").keeps(`(?P<link>/console/welcome/\S+)`).setAside(), page("POST $link", password).setAside(),
		form("/account", "sign-out").setAside(), signIn, form("/team", "reset-sign-in", other), form("/team", "remove-operator", other).setAside(),
	}
}
