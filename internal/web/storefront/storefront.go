// Package storefront owns the pages that shoppers see. They call the same use
// cases as the API, and hold no rules.
package storefront

import (
	"cmp"
	"embed"
	"log/slog"
	"net/http"
	"strings"

	"doorbuster/internal/app"
	"doorbuster/internal/cache"
	"doorbuster/internal/shop"
	"doorbuster/internal/web"
	"doorbuster/internal/web/receipt"
)

//go:embed shop.css shop.js
var files embed.FS

var (
	stylesheet = web.NewAsset(files, "shop.css")
	script     = web.NewAsset(files, "shop.js")
)

type site struct {
	app     *app.App
	roles   web.Roles
	log     *slog.Logger
	frames  frames
	pages   *cache.Cache[pageKey, *web.Body]
	parts   *cache.Cache[partKey, string]
	handles *cache.Cache[handleKey, shop.Handle]
	sales   *cache.Cache[saleKey, *saleTerms]
}

// A Storefront is one shop's pages.
type Storefront struct{ site *site }

// New returns a shop's storefront.
func New(shopApp *app.App, roles web.Roles, log *slog.Logger) Storefront {
	return Storefront{&site{app: shopApp, roles: roles, log: log, pages: newPageCache(), parts: newPartCache(), handles: newHandleCache(), sales: newSaleCache()}}
}

// Token returns the queue pass or the shopper's token that a browser has sent, if any.
func (Storefront) Token(r *http.Request) string {
	return cmp.Or(passCookie(0).Get(r), shopperCookie.Get(r))
}

// Refuse answers a request that was turned away before it reached any page.
func (s Storefront) Refuse(w http.ResponseWriter, r *http.Request, err error) {
	web.Secure(w)
	s.site.handler(everyone, func(v *visit) error {
		// No page of ours may hold another site's form, or one of the console's, which can have secrets.
		if r.Header.Get("Sec-Fetch-Site") == "same-origin" && !strings.HasPrefix(r.URL.Path, "/console") {
			_ = v.readForm() // only to offer to send it again
		}
		return err
	})(w, r)
}

// Mount adds the storefront's routes, for [web.New].
func (s Storefront) Mount(mux web.Router) {
	web.ServeAssets(mux, stylesheet, script)
	receipt.ServeAssets(mux)
	routes := func(role web.Role, onlyIfPublic bool) func(string, audience, func(*visit) error) {
		return func(pattern string, who audience, answer func(*visit) error) {
			if elsewhere := s.site.roles.Require(role); elsewhere != nil {
				who, answer = everyone, func(*visit) error { return elsewhere }
			}
			handler := s.site.handler(who, answer)
			if onlyIfPublic {
				handler = s.site.onlyIfPublic(handler)
			}
			mux.HandleFunc(pattern, handler)
		}
	}
	routesOf := func(role web.Role) func(string, audience, func(*visit) error) { return routes(role, true) }
	// A shop that is not public keeps only these pages: those that mail, a payment or its own site leads to.
	always := routes(web.CheckoutRole, false)
	routesOf(web.EveryRole)("/", everyone, func(*visit) error { return errNoPage })

	route := routesOf(web.CatalogRole)
	route("GET /{$}", everyone, answerOf(catalogPages.home))
	route("GET /products", everyone, answerOf(catalogPages.list))
	route("GET /search", everyone, answerOf(catalogPages.list))
	route("GET /products/{handle}", everyone, (*visit).product)

	route = routesOf(web.CheckoutRole)
	always("GET /terms", everyone, answerOf(catalogPages.terms))
	always("GET /contact", everyone, answerOf(catalogPages.contact))
	always("GET /privacy", everyone, answerOf(catalogPages.privacy))
	route("GET "+addressFieldsPath, everyone, (*visit).addressFields)
	always("GET /language/{tag}", everyone, (*visit).chooseLanguage)

	route("POST /products/{handle}", shoppers, (*visit).buy)
	route("GET /queue/{id}", shoppers, (*visit).queue)
	route("GET /queue/{id}/turn", shoppers, (*visit).turn)
	route("POST /queue/{id}", shoppers, (*visit).join)
	always("GET "+hostedQueuePattern+"/{code}", everyone, (*visit).openQueueLink)
	always("GET "+hostedQueuePattern, everyone, withPass((*visit).queue))
	always("POST "+hostedQueuePattern, everyone, withPass((*visit).join))
	route("GET "+app.DrawPath+"{id}", shoppers, answerOf(drawPages.draw))
	route("POST "+app.DrawPath+"{id}", shoppers, answerOf(drawPages.enter))
	route("GET "+membersPath+"{id}", shoppers, (*visit).membersPage)
	route("POST "+membersPath+"{id}", shoppers, (*visit).askMembership)
	route("GET /notify/{handle}", shoppers, answerOf(subscriptionPages.notifyPage))
	route("POST /notify/{handle}", shoppers, answerOf(subscriptionPages.subscribe))
	always("GET "+subscriptionsPattern, everyone, answerOf(subscriptionPages.subscriptions))
	always("POST "+subscriptionsPattern, everyone, answerOf(subscriptionPages.unsubscribe))
	route("GET /cart", shoppers, (*visit).cart)
	route("POST /cart", shoppers, (*visit).changeCart)
	route("GET /checkout", shoppers, (*visit).checkout)
	route("POST /checkout", shoppers, (*visit).placeOrder)
	route("GET /checkout/{request}", shoppers, (*visit).awaitOrder)
	route("GET /wishlist", shoppers, (*visit).wishlist)
	route("POST /wishlist", shoppers, (*visit).changeWishlist)

	route("GET /orders", shoppers, (*visit).orders)
	route("GET "+findOrderPath, shoppers, showing(findOrderPage))
	route("POST "+findOrderPath, anyone, (*visit).askOrderLinks)
	route("GET /orders/{id}", shoppers, (*visit).order)
	route("POST /orders/{id}", shoppers, (*visit).cancelOrder)
	route("POST /orders/{id}"+againPath, shoppers, (*visit).orderAgain)
	route("POST "+app.OrderPagePath+"{id}/{seal}"+againPath, shoppers, (*visit).orderAgain)
	always("GET "+app.OrderPagePath+"{id}/{seal}", everyone, (*visit).linkedOrder)
	route("GET /orders/{id}"+receipt.Path, shoppers, (*visit).receipt)
	always("GET "+app.OrderPagePath+"{id}/{seal}"+receipt.Path, everyone, (*visit).linkedReceipt)
	const pay = app.PayPath + "{id}/{token}"
	always("GET "+pay, anyone, answerOf(paymentPages.pay))
	always("GET "+pay+app.ReturnPage, anyone, answerOf(paymentPages.returnFromPaying))
	always("GET "+pay+app.CancelPage, anyone, answerOf(paymentPages.leavePayment))
	always("GET "+pay+app.TestPage, anyone, answerOf(paymentPages.testPayment))
	always("POST "+pay+app.TestPage, anyone, answerOf(paymentPages.decideTestPayment))

	route("GET /account", accounts, answerOf(accountPages.account))
	route("POST /account", accounts, answerOf(accountPages.changeAccount))
	route("GET "+signInPath, shoppers, showing(signInPage))
	route("POST "+signInPath, anyone, answerOf(accountPages.signIn))
	route("GET "+signUpPath, shoppers, showing(signUpPage))
	route("POST "+signUpPath, anyone, answerOf(accountPages.signUp))
	route("GET "+forgotPath, shoppers, showing(forgotPage))
	route("POST "+forgotPath, anyone, answerOf(accountPages.askReset))
	// Opening a mailed link changes nothing, because mail scanners open links too.
	route("GET "+app.ResetPath, shoppers, showing(resetPage))
	route("POST "+app.ResetPath, anyone, answerOf(accountPages.resetPassword))
	route("GET "+app.VerifyPath, shoppers, showing(verifyPage))
	route("POST "+app.VerifyPath, anyone, answerOf(accountPages.verify))
	route("GET "+provePath, shoppers, answerOf(proofPages.proofPage))
	route("POST "+provePath, shoppers, answerOf(proofPages.askProof))
	always("GET "+app.ConfirmPath, anyone, showing(confirmLinkPage))
	always("POST "+app.ConfirmPath, anyone, answerOf(proofPages.confirmLink))
}

// answerOf lets a route lead to a method of one subject's pages, such as [paymentPages].
func answerOf[P ~struct{ *visit }](method func(P) error) func(*visit) error {
	return func(v *visit) error { return method(P{v}) }
}

var errNoPage = shop.Refuse(shop.CodeNotFound, "there is no such page")
