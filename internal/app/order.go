package app

import (
	"cmp"
	"context"

	"doorbuster/internal/auth"
	"doorbuster/internal/commit"
	"doorbuster/internal/paging"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

// PlaceOrder holds units for a buyer.
func (a *App) PlaceOrder(ctx context.Context, r *Request, order shop.PlaceOrder) (shop.Order, error) {
	order.Buyer, order.StripeAccepts = buyerOf(r.Caller), a.stripeAccepts()
	if order.Buyer.Operator && order.CustomerID != "" {
		order.Buyer.Shopper = order.CustomerID.Shopper()
	}
	return a.place(ctx, r, "place order", order, order.Buyer.Shopper, order.Coupon)
}

// CheckOut turns the caller's cart into an order.
func (a *App) CheckOut(ctx context.Context, r *Request, checkout shop.Checkout) (shop.Order, error) {
	checkout.Buyer, checkout.StripeAccepts = buyerOf(r.Caller), a.stripeAccepts()
	return a.place(ctx, r, "check out", shop.CheckOutCart{Checkout: checkout}, r.Shopper, checkout.Coupon)
}

// place is the way of every new order: the throttle, the shopper's lock, the count of coupon guesses, and the lane.
func (a *App) place(
	ctx context.Context, r *Request, name string, command shop.Command[shop.Order], shopper shop.ShopperID, coupon shop.CouponCode,
) (order shop.Order, err error) {
	if err = a.admitOrder(ctx, r); err != nil {
		return order, err
	}
	unlock, err := a.lock(ctx, "order:user:", shopper, a.lockTimes.Checkout)
	if err != nil {
		return order, err
	}
	defer unlock()
	if err = a.admitCoupon(ctx, coupon); err != nil {
		return order, err
	}
	order, err = a.runOrder(ctx, a.orders, r, name, command)
	if a.results.orders.count(r, err); err == nil && !r.Replayed {
		a.linkAhead(ctx, &order)
	}
	return order, err
}

// PayOrder records a payment that was made outside Doorbuster.
func (a *App) PayOrder(ctx context.Context, r *Request, id shop.ID) (shop.Order, error) {
	return a.runOrder(ctx, a.payments, r, "pay order", shop.PayOrder{OnOrder: shop.OnOrder{ID: id}})
}

// FulfillOrder records that an order was shipped.
func (a *App) FulfillOrder(ctx context.Context, r *Request, id shop.ID, tracking shop.Tracking) (shop.Order, error) {
	return a.runOrder(ctx, a.payments, r, "fulfill order", shop.FulfillOrder{OnOrder: shop.OnOrder{ID: id}, Tracking: tracking})
}

// CancelOrder ends an order and makes its units available.
func (a *App) CancelOrder(ctx context.Context, r *Request, id shop.ID) (shop.Order, error) {
	if r.Shopper != "" {
		if _, err := a.Order(ctx, r.Caller, id); err != nil {
			return shop.Order{}, err
		}
	}
	return a.runOrder(ctx, a.payments, r, "cancel order", shop.CancelOrder{OnOrder: shop.OnOrder{ID: id}, ByShopper: r.Shopper != ""})
}

// ExtendOrder gives a pending order more time.
func (a *App) ExtendOrder(ctx context.Context, r *Request, id shop.ID, holdSeconds int64) (shop.Order, error) {
	return a.runOrder(ctx, a.payments, r, "extend order", shop.ExtendOrder{OnOrder: shop.OnOrder{ID: id}, HoldSeconds: holdSeconds})
}

// runOrder is run for commands that answer with an order. A receipt keeps only
// the order's progress, so a replay gets the rest from the order itself.
func (a *App) runOrder(ctx context.Context, lane *commit.Lane, r *Request, name string, command shop.Command[shop.Order]) (shop.Order, error) {
	result, err := run(ctx, lane, r, name, command)
	if err != nil {
		return result, err
	}
	if !r.Replayed {
		a.sayHowToPay(&result)
		return result, nil
	}
	order, err := a.db.Order(ctx, result.ID)
	if err != nil {
		return shop.Order{}, err
	}
	order.Progress = result.Progress
	a.sayHowToPay(order)
	return *order, nil
}

// Order returns an order. To a shopper, another's does not exist.
func (a *App) Order(ctx context.Context, caller auth.Caller, id shop.ID) (order *shop.Order, err error) {
	if caller.Shopper != "" {
		order, err = a.db.OrderOf(ctx, caller.Shopper, id)
	} else {
		order, err = a.db.Order(ctx, id)
	}
	if err == nil {
		a.sayHowToPay(order)
	}
	return order, err
}

// An OrderFilter selects orders.
type OrderFilter = store.OrderFilter

// Orders returns a page of orders, newest first. A shopper sees only their own.
func (a *App) Orders(ctx context.Context, caller auth.Caller, filter OrderFilter, after string, limit int) (Page[*shop.Order], error) {
	if caller.Shopper != "" {
		if err := a.need(shop.FeatureOrderHistory); err != nil {
			return Page[*shop.Order]{}, err
		}
	}
	filter.Shopper = cmp.Or(caller.Shopper, filter.Shopper)
	page, err := paging.ByID(after, limit, orderID, func(after shop.ID, limit int) ([]*shop.Order, error) {
		list := func(ctx context.Context, db *store.DB) ([]*shop.Order, error) {
			return db.Orders(ctx, filter, after, limit)
		}
		if caller.Shopper != "" {
			return list(ctx, a.db)
		}
		return store.Offload(ctx, a.db, list)
	})
	for _, order := range page.Items {
		a.sayHowToPay(order)
	}
	return page, err
}
