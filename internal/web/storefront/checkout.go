package storefront

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"

	"doorbuster/internal/app"
	"doorbuster/internal/shop"
	"doorbuster/internal/web"
)

// A checkoutForm is what was typed, and what that would cost.
type checkoutForm struct {
	key     string
	email   string
	address shop.Address
	coupon  shop.CouponCode
	method  shop.Method

	buyNow      []shop.Item // the one item that is bought without the cart, or nil
	shownCart   string      // the digest of the cart that the form listed
	wasSignedIn bool        // when the form was shown

	methods    []shop.Method
	methodName func(shop.Method) string
	street     bool // a whole address is needed
	guest      bool
	cart       shop.Cart
	lines      []line
	turn       *place    // nil unless something in it is sold through a queue
	proof      proofWays // offered once the network's share has refused the order
	priced     bool      // shipping and tax are in the total
	why        note      // the order was not placed
	whyNot     note      // the coupon or the address is not in the total
}

// path is the form's own address.
func (f checkoutForm) path() string {
	if f.buyNow == nil {
		return checkoutPath
	}
	return withQuery(checkoutPath, url.Values{"sku": {string(f.buyNow[0].SKU)}, "quantity": {strconv.FormatInt(f.buyNow[0].Quantity, 10)}})
}

// readBuyNow takes the item that Buy now has put in the URL, if any. Until it is ordered, nothing is stored.
func (v *visit) readBuyNow(form *checkoutForm) error {
	if !v.r.Form.Has("sku") {
		return nil
	}
	item, err := v.item()
	form.buyNow = []shop.Item{item}
	return err
}

func (v *visit) checkout() error {
	form, err := v.freshCheckout()
	if err := cmp.Or(err, v.readBuyNow(&form)); err != nil {
		return err
	}
	return v.showCheckout(http.StatusOK, form)
}

func (v *visit) showCheckout(status int, form checkoutForm) error {
	switch err := v.price(&form); {
	case err != nil:
		return err
	case len(form.cart.Items) == 0 && v.signedOut(form):
		return v.signInAgain(form)
	case len(form.cart.Items) == 0:
		return v.redirect("/cart")
	}
	shown := form.shownCart
	if form.buyNow == nil {
		form.shownCart = shop.CartDigest(shop.ItemsOf(form.cart.Items))
	}
	switch changed := shown != "" && shown != form.shownCart; {
	case changed && v.partial(): // a total must not stand under a list that it is not the total of
		return v.show(status, say(note{Text: v.explain(shop.CartChanged()).Text, Link: checkoutPath, LinkText: v.T("checkout.review")}))
	case v.partial():
		return v.show(status, newTotal(v.page, form))
	case changed:
		form.why = v.explain(shop.CartChanged())
	}
	form.lines, form.guest = v.lines(form.cart.Items, nil), v.Login == ""
	form.methods, form.street = v.waysToPay(form.cart.Items)
	form.methodName = v.methodName
	// What has been typed is worth keeping, so only a fresh form is sent elsewhere.
	fresh := v.r.Method != http.MethodPost && form.why == note{}
	if item := form.lines[0]; form.buyNow != nil && item.product.Handle != "" {
		switch {
		case fresh && queued(item.variant):
			return v.redirect(purchase{product: item.product.Handle, Want: shop.Want(form.buyNow[0])}.queueURL(item.variant.Sale.Sale))
		case fresh && len(form.cart.Notices) > 0:
			return v.refuseChoice(item.product, form.buyNow[0], form.cart.Notices[0].Refusal)
		case form.why.Link == "/cart": // the item is changed on its own page
			form.why.Link, form.why.LinkText = productPath(item.product.Handle), item.product.Title
		}
	}
	if form.turn = v.turnFor(form.lines); form.turn != nil && form.turn.State != shop.QueueAdmitted {
		if fresh || form.turn.State == "" {
			return v.redirect(form.turn.url())
		}
		form.why = note{} // the turn's box says it, and goes when it is no longer so
	}
	if fresh && form.buyNow == nil && len(form.cart.Notices) > 0 {
		return v.redirect("/cart")
	}
	return v.show(status, checkoutPage(v.page, form))
}

func (v *visit) placeOrder() error {
	form := typedCheckout(v.r.Form)
	if err := v.readBuyNow(&form); err != nil {
		return err
	}
	if v.keepDraft(v.r.Form); v.signedOut(form) {
		return v.signInAgain(form)
	}
	if answered, err := v.proveAtCheckout(&form); answered {
		return err
	}
	// Nothing is ordered at a total that the shopper has not seen.
	seen, err := strconv.ParseInt(v.field("expected_total"), 10, 64)
	if err != nil || v.partial() || v.r.Form.Has("update") {
		return v.showCheckout(http.StatusOK, form)
	}
	checkout := shop.Checkout{
		Email: form.email, Coupon: form.coupon, Payment: form.method, ExpectedTotal: new(shop.Money(seen)), ShownCart: form.shownCart, Language: v.Tag,
	}
	if v.r.Form.Has("country") { // the form has asked
		checkout.Address = &form.address
	}
	var order *shop.Order
	switch {
	case !v.app.On(shop.FeatureOrderResult):
		return v.placeOrderLater(checkout, form)
	case form.buyNow != nil:
		order, err = v.app.Selling.PlaceOrder(v.ctx, &v.Request, &shop.PlaceOrder{Checkout: checkout, Items: form.buyNow})
	default:
		order, err = v.app.Selling.CheckOut(v.ctx, &v.Request, &checkout)
	}
	if err != nil {
		return v.notOrdered(err, form)
	}
	return v.ordered(order.ID)
}

// ordered leads to the order that the form has made.
func (v *visit) ordered(order shop.ID) error {
	draftCookie.Clear(v.w, v.r)
	v.rememberOrder(order)
	return v.redirect(orderPath(order))
}

func (v *visit) notOrdered(err error, form checkoutForm) error {
	refusal := refusalIn(err)
	switch {
	case tooManyGuesses(err):
		refusal = app.Refusal(err)
	case refusal == nil:
		return err
	case refusal.Code == shop.CodeCartEmpty && refusal.Order != 0:
		return v.ordered(refusal.Order)
	case refusal.Code == shop.CodeKeyReused: // the form has made its order, and was changed afterwards
		return v.redirect("/orders")
	case refusal.Code == shop.CodeNotAdmitted:
		form.why = note{Text: v.T("queue.not_your_turn"), Link: purchase{}.queueURL(refusal.Sale), LinkText: v.T("queue.see")}
		return v.showCheckout(web.StatusOf(refusal.Code), form)
	}
	if form.why = v.explain(refusal); refusal.SKU != "" && form.why.Link == "" {
		form.why.Link, form.why.LinkText = "/cart", v.T("cart.title")
	}
	if overNetworkShare(refusal) {
		if form.proof = v.offerProof(); form.proof.any() {
			form.why.Link, form.why.LinkText = "#proof", v.T("proof.offer")
		}
	}
	return v.showCheckout(web.StatusOf(refusal.Code), form)
}
