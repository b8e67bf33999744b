package app

import (
	"cmp"
	"context"
	"sync/atomic"

	"doorbuster/internal/auth"
	"doorbuster/internal/cluster"
	"doorbuster/internal/commit"
	"doorbuster/internal/paging"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
	"doorbuster/internal/unpaid"
	"doorbuster/internal/waiting"
)

// Selling is carts, orders and stock.
type Selling struct {
	*Core
	services   *Services
	payments   *Payments
	throttles  *Throttles
	rooms      *waiting.Rooms
	staff      *Staff
	mail       *Mail
	duplicates *Duplicates

	unpaid     *unpaid.Counts
	locks      *cluster.Locks
	lockTimes  LockTimes
	asyncBytes atomic.Int64 // of the asynchronous requests under way
	results    struct{ orders, deductions counter }
}

// PlaceOrder holds units for a buyer.
func (s *Selling) PlaceOrder(ctx context.Context, r *Request, order *shop.PlaceOrder) (*shop.Order, error) {
	order.Buyer, order.Gateways = s.buyer(ctx, r.Caller), s.services.ConnectedGateways()
	if order.Buyer.Operator && order.CustomerID != "" {
		order.Buyer.Shopper, order.Buyer.UsesTurn = order.CustomerID.Shopper(), order.UseTurn
	}
	return s.place(ctx, r, "place order", &order.Checkout, func(shares shop.UnpaidShares) shop.Command[shop.Order] {
		attempt := *order
		attempt.Shares = shares
		return &attempt
	})
}

// CheckOut turns the caller's cart into an order.
func (s *Selling) CheckOut(ctx context.Context, r *Request, checkout *shop.Checkout) (*shop.Order, error) {
	checkout.Buyer, checkout.Gateways = s.buyer(ctx, r.Caller), s.services.ConnectedGateways()
	return s.place(ctx, r, "check out", checkout, func(shares shop.UnpaidShares) shop.Command[shop.Order] {
		attempt := shop.CheckOutCart{Checkout: *checkout}
		attempt.Shares = shares
		return &attempt
	})
}

// place is the way of every new order: the throttle, the shopper's lock, the count of coupon guesses, and the lane.
func (s *Selling) place(ctx context.Context, r *Request, name string, checkout *shop.Checkout, command orderCommand) (order *shop.Order, err error) {
	shopper, coupon := checkout.Buyer.Shopper, checkout.Coupon
	if err = s.throttles.admitOrder(ctx, r); err != nil {
		return nil, err
	}
	unlock, err := s.lock(ctx, "order:user:", shopper, s.lockTimes.Checkout)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err = s.throttles.admitCoupon(ctx, shopper, coupon); err != nil {
		return nil, err
	}
	if shopper != "" {
		checkout.HashNames()
	}
	if s.Profile().Blocks > 0 {
		checkout.HashForBlocks()
	}
	if order, err = s.placeWithinShare(ctx, r, name, command); s.takesTurn(ctx, r, shopper, err) {
		order, err = s.placeWithinShare(ctx, r, name, command)
	}
	if s.results.orders.count(r, err); err == nil && !r.Replayed {
		s.duplicates.noteNetwork(order, checkout.Buyer.Network)
		s.payments.linkAhead(ctx, order)
	}
	return order, err
}

// PayOrder records a payment that was made outside Doorbuster.
func (s *Selling) PayOrder(ctx context.Context, r *Request, id shop.ID, paid shop.OfflinePayment) (*shop.Order, error) {
	return s.runOrder(ctx, s.lanes.payments, r, "pay order", shop.PayOrder{OnOrder: shop.OnOrder{ID: id}, OfflinePayment: paid})
}

// FulfillOrder records that an order was shipped.
func (s *Selling) FulfillOrder(ctx context.Context, r *Request, id shop.ID, how shop.Fulfilment) (*shop.Order, error) {
	return s.runOrder(ctx, s.lanes.payments, r, "fulfill order", shop.FulfillOrder{OnOrder: shop.OnOrder{ID: id}, Fulfilment: how})
}

// CancelOrder ends an order and makes its units available.
func (s *Selling) CancelOrder(ctx context.Context, r *Request, id shop.ID) (*shop.Order, error) {
	if r.Shopper != "" {
		if _, err := s.Order(ctx, r.Caller, id); err != nil {
			return nil, err
		}
	}
	return s.runOrder(ctx, s.lanes.payments, r, "cancel order", shop.CancelOrder{OnOrder: shop.OnOrder{ID: id}, ByShopper: r.Shopper != ""})
}

// ExtendOrder gives a pending order more time.
func (s *Selling) ExtendOrder(ctx context.Context, r *Request, id shop.ID, holdSeconds int64) (*shop.Order, error) {
	return s.runOrder(ctx, s.lanes.payments, r, "extend order", shop.ExtendOrder{OnOrder: shop.OnOrder{ID: id}, HoldSeconds: holdSeconds})
}

// runOrder is run for commands that answer with an order. A receipt keeps only
// the order's progress, so a replay gets the rest from the order itself.
func (s *Selling) runOrder(ctx context.Context, lane *commit.Lane, r *Request, name string, command shop.Command[shop.Order]) (*shop.Order, error) {
	result, err := runByReference(ctx, lane, r, name, command)
	if err != nil {
		return nil, err
	}
	if !r.Replayed {
		s.show(r.Caller, result)
		return result, nil
	}
	order, err := s.db.Order(ctx, result.ID)
	if err != nil {
		return nil, err
	}
	order.Rewind(result.Progress)
	s.show(r.Caller, order)
	return order, nil
}

// show fills in what an order has for a caller besides its stored fields.
func (s *Selling) show(caller auth.Caller, order *shop.Order) {
	if s.payments.sayHowToPay(order); caller.Scope != "" {
		order.ShowToStaff()
	}
}

// CorrectOrder changes what was typed about an order.
func (s *Selling) CorrectOrder(ctx context.Context, r *Request, id shop.ID, details shop.OrderDetails) (*shop.Order, error) {
	return s.runOrder(ctx, s.lanes.payments, r, "correct order", shop.CorrectOrder{OnOrder: shop.OnOrder{ID: id}, OrderDetails: details, By: s.staff.nameOf(ctx, r.Caller)})
}

// Order returns an order. To a shopper, another's does not exist.
func (s *Selling) Order(ctx context.Context, caller auth.Caller, id shop.ID) (order *shop.Order, err error) {
	if caller.Shopper != "" {
		order, err = s.db.OrderOf(ctx, caller.Shopper, id)
	} else {
		order, err = s.db.Order(ctx, id)
	}
	if err == nil {
		s.show(caller, order)
	}
	return order, err
}

// An OrderFilter selects orders.
type OrderFilter = store.OrderFilter

// Orders returns a page of orders, newest first. A shopper sees only their own.
func (s *Selling) Orders(ctx context.Context, caller auth.Caller, filter OrderFilter, after string, limit int) (Page[*shop.Order], error) {
	if caller.Shopper != "" {
		if err := s.need(shop.FeatureOrderHistory); err != nil {
			return Page[*shop.Order]{}, err
		}
	}
	filter.Shopper = cmp.Or(caller.Shopper, filter.Shopper)
	page, err := paging.ByID(after, limit, orderID, func(after shop.ID, limit int) ([]*shop.Order, error) {
		list := func(ctx context.Context, db *store.DB) ([]*shop.Order, error) {
			return db.Orders(ctx, filter, after, limit)
		}
		if caller.Shopper != "" {
			return list(ctx, s.db)
		}
		return store.Offload(ctx, s.db, list)
	})
	for _, order := range page.Items {
		s.show(caller, order)
	}
	return page, err
}
