package api

import (
	"context"
	"net/http"

	"doorbuster/internal/app"
	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
	"doorbuster/internal/web"
)

type cartQuery struct {
	Coupon  shop.CouponCode `query:"coupon" maxLength:"255"`
	Country string          `query:"country" doc:"Adds shipping and tax for this country."`
	Region  string          `query:"region"`
}

type cartLine struct {
	VariantPath
	Body struct {
		Quantity int64 `json:"quantity" doc:"0 removes the line." example:"2"`
	}
}

func (s *server) cartRoutes() {
	const tag = "Cart"

	handle(s, endpoint{
		route: "GET /cart", id: "get-cart", tag: tag, role: web.CheckoutRole, who: shoppers(), summary: "Get the cart, at the prices of the moment",
		detail: "With the coupon and the destination, total is what a checkout would charge now.",
	}, func(ctx context.Context, r *app.Request, in *cartQuery) (shop.Cart, error) {
		estimate := shop.Estimate{Coupon: in.Coupon}
		if in.Country != "" || in.Region != "" {
			estimate.Address = &shop.Address{Country: in.Country, Region: in.Region}
		}
		return s.app.Selling.Cart(ctx, r.Caller, estimate)
	})

	handle(s, endpoint{
		route: "POST /cart/items", id: "add-to-cart", tag: tag, role: web.CheckoutRole, who: shoppers(), hot: true, summary: "Add units to the cart",
		detail: "The whole line is checked against stock and limits. A cart holds no stock.",
	}, func(ctx context.Context, r *app.Request, in *body[shop.Item]) (shop.Cart, error) {
		return s.app.Selling.AddToCart(ctx, r, in.Body)
	})

	handle(s, endpoint{
		route: "PUT /cart/items/{sku}", id: "set-in-cart", tag: tag, role: web.CheckoutRole, who: shoppers(), summary: "Set a line's quantity",
	}, func(ctx context.Context, r *app.Request, in *cartLine) (shop.Cart, error) {
		return s.app.Selling.SetInCart(ctx, r.Caller, shop.Item{SKU: in.SKU, Quantity: in.Body.Quantity})
	})

	handle(s, endpoint{
		route: "DELETE /cart/items/{sku}", id: "remove-from-cart", tag: tag, role: web.CheckoutRole, who: shoppers(), summary: "Remove a line",
	}, func(ctx context.Context, r *app.Request, in *VariantPath) (shop.Cart, error) {
		return s.app.Selling.SetInCart(ctx, r.Caller, shop.Item{SKU: in.SKU})
	})

	handle(s, endpoint{
		route: "POST /cart/checkout", id: "check-out", tag: tag, role: web.CheckoutRole, who: shoppers(), status: http.StatusCreated, hot: true,
		summary: "Turn the cart into an order",
		detail:  "The cart is emptied in the same commit. A second checkout is refused with cart_empty, whose order_id is that order.",
	}, func(ctx context.Context, r *app.Request, in *body[shop.Checkout]) (*shop.Order, error) {
		return s.app.Selling.CheckOut(ctx, r, &in.Body)
	})

	handle(s, endpoint{
		route: "POST /quotes", id: "quote", tag: tag, role: web.CheckoutRole, who: shoppersOr(auth.Read), summary: "Price items that are in no cart",
		detail: "Gives the total that placing this order would charge now. It holds and stores nothing.",
	}, func(ctx context.Context, r *app.Request, in *body[shop.QuoteItems]) (shop.Cart, error) {
		return s.app.Selling.Quote(ctx, r.Caller, in.Body)
	})
}
