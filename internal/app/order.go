package app

import (
	"cmp"
	"context"

	"doorbuster/internal/auth"
	"doorbuster/internal/commit"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

// PlaceOrder holds units for a buyer.
func (a *App) PlaceOrder(ctx context.Context, r *Request, order shop.PlaceOrder) (shop.Order, error) {
	if err := a.admitOrder(ctx, r); err != nil {
		return shop.Order{}, err
	}
	if order.Buyer = buyerOf(r.Caller); order.Buyer.Operator && order.CustomerID != "" {
		order.Buyer.Shopper = order.CustomerID.Shopper()
	}
	order.StripeAccepts = a.stripeAccepts()
	return withOrderLock(ctx, a, order.Buyer.Shopper, func() (shop.Order, error) {
		return tryCoupon(ctx, a, order.Coupon, func() (shop.Order, error) {
			return a.runOrder(ctx, a.orders, r, "place order", order)
		})
	})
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
	if lane == a.orders {
		a.results.orders.count(r, err)
	}
	if err != nil {
		return result, err
	}
	if !r.Replayed {
		a.sayHowToPay(&result)
		if lane == a.orders {
			a.linkAhead(ctx, &result)
		}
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
	afterID, err := parseCursor(after)
	if err != nil {
		return Page[*shop.Order]{}, err
	}
	list := func(ctx context.Context, db *store.DB) ([]*shop.Order, error) {
		return db.Orders(ctx, filter, afterID, limit+1)
	}
	var found []*shop.Order
	if caller.Shopper != "" {
		found, err = list(ctx, a.db)
	} else {
		found, err = store.Offload(ctx, a.db, list)
	}
	for _, order := range found {
		a.sayHowToPay(order)
	}
	return pageOf(found, limit, orderCursor), err
}
