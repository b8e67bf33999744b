package storefront

import (
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"

	"doorbuster/internal/app"
	"doorbuster/internal/shop"
)

// answerPatience is longer than an order can take. After it, the node that had the order is gone.
const answerPatience = time.Minute

// placeOrderLater frees the shopper's connection while the shop is overloaded.
func (v *visit) placeOrderLater(checkout shop.Checkout, form checkoutForm) (err error) {
	var request app.RequestID
	if form.buyNow != nil {
		request, err = v.app.Selling.PlaceOrderLater(v.ctx, &v.Request, &shop.PlaceOrder{Checkout: checkout, Items: form.buyNow})
	} else {
		request, err = v.app.Selling.CheckOutLater(v.ctx, &v.Request, &checkout)
	}
	if err != nil {
		return v.notOrdered(err, form)
	}
	until := time.Now().Add(answerPatience).UTC().Format(time.RFC3339)
	return v.redirect(withQuery("/checkout/"+url.PathEscape(string(request)), url.Values{"until": {until}}))
}

func (v *visit) awaitOrder() error {
	answer, err := v.app.Selling.Answer(v.ctx, &v.Request, app.RequestID(v.r.PathValue("request")))
	if err != nil {
		return err
	}
	if until, _ := time.Parse(time.RFC3339, v.field("until")); answer == nil && time.Now().Before(until) {
		v.refreshIn(2 * time.Second)
		return v.show(http.StatusAccepted, waitingPage(v.page))
	}
	if answer != nil && answer.Refusal == nil {
		var order struct {
			ID shop.ID `json:"id"`
		}
		if err := json.Unmarshal([]byte(answer.Result), &order); err != nil {
			return err
		}
		return v.ordered(order.ID)
	}
	v.r.Form = v.draft()
	form := typedCheckout(v.r.Form)
	if err := v.readBuyNow(&form); err != nil {
		return err
	}
	if answer != nil && refusalIn(answer.Refusal) != nil {
		return v.notOrdered(answer.Refusal, form)
	}
	form.why = note{Text: v.T("checkout.unheard"), Link: "/orders", LinkText: v.T("nav.orders")}
	if answer != nil {
		form.why = v.explain(answer.Refusal)
	}
	return v.showCheckout(http.StatusOK, form)
}
