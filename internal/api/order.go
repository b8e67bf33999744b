package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"doorbuster/internal/app"
	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
	"doorbuster/internal/web"
)

type orderQuery struct {
	Paging
	Status    shop.Status     `query:"status" enum:"pending,confirmed,paid,fulfilled,expired,cancelled"`
	Reference string          `query:"reference" maxLength:"255" doc:"Only orders that were placed with this reference."`
	Customer  shop.CustomerID `query:"customer_id" maxLength:"200" doc:"Operators only. Only this customer's orders."`

	Search       string    `query:"q" maxLength:"255" doc:"A number, id or reference, or the buyer's customer_id, email, name, postcode or phone, or a tracking number. It may lag by 10 s, and by more in a rush."`
	Email        string    `query:"email" maxLength:"255" doc:"Only orders with this address, whatever its case."`
	Sale         string    `query:"sale" maxLength:"20" doc:"Only orders with a line of this sale."`
	UpdatedSince time.Time `query:"updated_since" doc:"Only orders that were placed or changed at or after this time. Commits can be late, so overlap by a minute."`
}

type correction struct {
	IDPath
	Body shop.OrderDetails
}

type offlinePayment struct {
	IDPath
	Body *shop.OfflinePayment
}

type fulfilment struct {
	IDPath
	Body *shop.Fulfilment
}

type linksRequest struct {
	Email    string `json:"email"`
	Language string `json:"language,omitzero" doc:"Of the mail: that of the newest order unless given." example:"zh-Hant"`
}

type extension struct {
	IDPath
	Body struct {
		HoldSeconds int64 `json:"hold_seconds" doc:"Counted from now. A hold is never shortened." example:"600"`
	}
}

func (s *server) orderRoutes() {
	const tag = "Orders"

	handleAsync(s, endpoint{
		route: "POST /orders", id: "place-order", tag: tag, role: web.CheckoutRole, who: shoppersOr(auth.Sell), status: http.StatusCreated, hot: true,
		summary: "Place an order",
		detail:  "Holds every item or none. The units come back by themselves unless the order is paid in time: 10 minutes by default.",
	}, s.app.Selling.PlaceOrder, s.app.Selling.PlaceOrderLater)

	handle(s, endpoint{
		route: "GET /orders", id: "list-orders", tag: tag, role: web.CheckoutRole, who: shoppersOr(auth.Read), summary: "List orders, newest first",
	}, func(ctx context.Context, r *app.Request, in *orderQuery) (app.Page[*shop.Order], error) {
		filter := app.OrderFilter{Status: in.Status, Reference: in.Reference, Search: in.Search, Email: shop.LoginOf(in.Email), UpdatedSince: in.UpdatedSince}
		if in.Sale != "" {
			sale, err := s.app.Promotions.Sale(ctx, shop.IDOf(in.Sale))
			if err != nil {
				return app.Page[*shop.Order]{}, err
			}
			filter.Sale = &sale.Sale
		}
		if in.Customer != "" {
			filter.Shopper = in.Customer.Shopper()
		}
		return s.app.Selling.Orders(ctx, r.Caller, filter, in.After, in.Limit)
	})

	handle(s, endpoint{
		route: "GET /orders/{id}", id: "get-order", tag: tag, role: web.CheckoutRole, who: shoppersOr(auth.Read), summary: "Get an order",
	}, func(ctx context.Context, r *app.Request, in *IDPath) (*shop.Order, error) {
		return s.app.Selling.Order(ctx, r.Caller, in.id())
	})

	handle(s, endpoint{
		route: "PATCH /orders/{id}", id: "correct-order", tag: tag, role: web.CheckoutRole, who: operators(auth.Sell), summary: "Correct an order",
		detail: "Its items and amounts stay. If the new address would have had other shipping or tax, the last of corrections has a warning.",
	}, func(ctx context.Context, r *app.Request, in *correction) (*shop.Order, error) {
		return s.app.Selling.CorrectOrder(ctx, r, in.id(), in.Body)
	})

	handle(s, endpoint{
		route: "POST /orders/{id}/mail", id: "mail-order-again", tag: tag, role: web.CheckoutRole, who: operators(auth.Sell), summary: "Send an order's mail again",
		detail: "The mail says how the order stands now, and goes to its present address.",
	}, onOrder(s.app.Selling.MailOrderAgain))

	handle(s, endpoint{
		route: "POST /orders/links", id: "ask-order-links", tag: tag, role: web.CheckoutRole, who: anyoneSigningIn(),
		summary: "Have the links of an address's orders mailed to it", detail: "The answer is the same whether or not the address has ordered.",
	}, func(ctx context.Context, r *app.Request, in *body[linksRequest]) (acknowledged, error) {
		return acknowledged{}, s.app.Mail.AskOrderLinks(ctx, r, in.Body.Email, in.Body.Language)
	})

	handle(s, endpoint{
		route: "POST /orders/{id}/pay", id: "pay-order", tag: tag, role: web.CheckoutRole, who: operators(auth.Sell),
		summary: "Mark an order as paid",
		detail:  "For money taken outside Doorbuster. An expired order is paid if all of it is still to be had; otherwise the answer is sold_out, and the money is yours to return.",
	}, func(ctx context.Context, r *app.Request, in *offlinePayment) (*shop.Order, error) {
		return s.app.Selling.PayOrder(ctx, r, in.id(), *cmp.Or(in.Body, &shop.OfflinePayment{}))
	})

	handle(s, endpoint{
		route: "POST /orders/{id}/fulfill", id: "fulfill-order", tag: tag, role: web.CheckoutRole, who: operators(auth.Sell), summary: "Mark a paid order as shipped",
	}, func(ctx context.Context, r *app.Request, in *fulfilment) (*shop.Order, error) {
		return s.app.Selling.FulfillOrder(ctx, r, in.id(), *cmp.Or(in.Body, &shop.Fulfilment{}))
	})

	handle(s, endpoint{
		route: "POST /orders/{id}/cancel", id: "cancel-order", refunds: true, tag: tag, role: web.CheckoutRole, who: shoppersOr(auth.Sell),
		summary: "Cancel an order", detail: "What was paid is refunded, and the units that no earlier refund has named become available again. A shopper can cancel only a pending order.",
	}, onOrder(s.app.Selling.CancelOrder))

	handle(s, endpoint{
		route: "POST /orders/{id}/extend", id: "extend-order", tag: tag, role: web.CheckoutRole, who: operators(auth.Sell), summary: "Give a pending order more time",
	}, func(ctx context.Context, r *app.Request, in *extension) (*shop.Order, error) {
		return s.app.Selling.ExtendOrder(ctx, r, in.id(), in.Body.HoldSeconds)
	})
}

// onOrder adapts a use case that takes only an order's id.
func onOrder(
	use func(context.Context, *app.Request, shop.ID) (*shop.Order, error),
) func(context.Context, *app.Request, *IDPath) (*shop.Order, error) {
	return func(ctx context.Context, r *app.Request, in *IDPath) (*shop.Order, error) {
		return use(ctx, r, in.id())
	}
}
