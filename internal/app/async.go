package app

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"doorbuster/internal/auth"
	"doorbuster/internal/commit"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

// Nobody's connection holds back a caller who does not wait, so a node counts
// what it has accepted: 16,384 ordinary requests, or fewer large ones.
const (
	maxAsyncBytes   = 64 << 20
	leastAsyncBytes = 4 << 10
)

// asyncRoom is what the requests that were accepted take up.
type asyncRoom struct {
	bytes              atomic.Int64
	orders, deductions commit.Bookings
}

// An asyncWay is what differs between the kinds of asynchronous request.
type asyncWay struct {
	lane      *commit.Lane
	bookings  *commit.Bookings
	results   *counter
	ifRefused shop.Event // is told, if it has a type
}

func (a *App) orderWay() asyncWay {
	return asyncWay{lane: a.orders, bookings: &a.async.orders, results: &a.results.orders}
}

// A RequestID names an asynchronous request. It is sealed with its caller's name,
// so that no row is needed before there is an outcome, and nobody else can use it.
type RequestID string

// PlaceOrderLater is PlaceOrder for a caller who does not wait.
func (a *App) PlaceOrderLater(ctx context.Context, r *Request, order shop.PlaceOrder) (RequestID, error) {
	order.Buyer = buyerOf(r.Caller) // what is valid depends on who asks
	return later(ctx, a, r, order, a.PlaceOrder, a.orderWay())
}

// CheckOutLater is CheckOut for a caller who does not wait.
func (a *App) CheckOutLater(ctx context.Context, r *Request, checkout shop.Checkout) (RequestID, error) {
	checkout.Buyer = buyerOf(r.Caller)
	return later(ctx, a, r, shop.CheckOutCart{Checkout: checkout}, func(ctx context.Context, r *Request, c shop.CheckOutCart) (shop.Order, error) {
		return a.CheckOut(ctx, r, c.Checkout)
	}, a.orderWay())
}

// DeductLater is Deduct for a caller who does not wait. A refusal is also told as an event.
func (a *App) DeductLater(ctx context.Context, r *Request, deduct shop.Deduct) (RequestID, error) {
	return later(ctx, a, r, deduct, a.Deduct, asyncWay{
		lane: a.inventory, bookings: &a.async.deductions, results: &a.results.deductions,
		ifRefused: shop.Event{Type: shop.StockDeductionFailed, SKU: deduct.SKU, Quantity: deduct.Quantity},
	})
}

// later runs a use case in the background, just as it would run for a caller
// who waits, and then saves its outcome. What its lane has no room for is refused at once.
func later[C shop.Command[R], R any](
	ctx context.Context, a *App, r *Request, command C, use func(context.Context, *Request, C) (R, error), way asyncWay,
) (RequestID, error) {
	if err := cmp.Or(command.Validate(), a.answers.Outage()); err != nil { // in an outage, no outcome could be saved
		return "", err
	}
	if err := a.admitOrder(ctx, r); err != nil {
		return "", err
	}
	size := shop.SizeOf[R](command)
	if err := way.bookings.Take(way.lane, size); err != nil {
		way.results.count(r, err)
		return "", err
	}
	weight := int64(max(size, leastAsyncBytes))
	if a.async.bytes.Add(weight) > maxAsyncBytes {
		a.async.bytes.Add(-weight)
		way.bookings.Release()
		return "", shop.Refuse(shop.CodeBusy, "too many asynchronous requests are waiting; try again in a moment")
	}
	id, request := a.newID(), *r
	requestID := RequestID(id.String() + "." + a.signer.Seal(auth.AsyncRequest, id.String()+" "+r.Name))

	ctx = context.WithoutCancel(ctx)
	a.background.Go(func() {
		defer a.async.bytes.Add(-weight)
		result, err := use(ctx, &request, command)
		way.bookings.Release()
		save := shop.SaveAnswer{Answer: shop.Answer{ID: id, Replayed: request.Replayed}}
		if err == nil {
			var encoded []byte
			encoded, err = json.Marshal(&result)
			save.Result = string(encoded)
		}
		if err != nil {
			save.Refusal = a.refusalOf(err)
		}
		if err != nil && save.Refusal.Code != shop.CodeOutcomeUnknown {
			save.Event = way.ifRefused
			save.Event.Request, save.Event.Code = string(requestID), save.Refusal.Code
		}
		if _, err := commit.Run(ctx, a.answers, save); err != nil {
			a.log.Debug("the outcome of an asynchronous request was not saved", "request", id, "error", err) // the lane has logged why
		}
	})
	return requestID, nil
}

func (a *App) refusalOf(err error) *shop.Error {
	if refusal := Refusal(err); refusal != nil {
		return refusal
	}
	a.log.Error("an asynchronous request failed", "error", err)
	return shop.Refuse(shop.CodeOutcomeUnknown, "something went wrong on the server; send the request again under the same Idempotency-Key")
}

// Answer returns the outcome of one of the caller's asynchronous requests, or nil while it has none.
func (a *App) Answer(ctx context.Context, r *Request, requestID RequestID) (*shop.Answer, error) {
	number, seal, _ := strings.Cut(string(requestID), ".")
	isOf := func(name string) bool {
		return name != "" && a.signer.Sealed(auth.AsyncRequest, number+" "+name, seal)
	}
	id, err := shop.ParseID(number)
	if err != nil || !isOf(r.Name) && !isOf(r.FormerName) || time.Since(store.MadeAt(id)) > shop.AnswerLifetime {
		return nil, shop.Refuse(shop.CodeNotFound, "you have made no such request in the last hour")
	}
	return a.db.Answer(ctx, id)
}
