package app

import (
	"context"
	"strings"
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

// A RequestID names an asynchronous request. It is sealed with its caller's name,
// so that no row is needed before there is an outcome, and nobody else can use it.
type RequestID string

// PlaceOrderLater is PlaceOrder for a caller who does not wait.
func (s *Selling) PlaceOrderLater(ctx context.Context, r *Request, order *shop.PlaceOrder) (RequestID, error) {
	return later(ctx, s, r, order, s.PlaceOrder, shop.Event{})
}

// CheckOutLater is CheckOut for a caller who does not wait.
func (s *Selling) CheckOutLater(ctx context.Context, r *Request, checkout *shop.Checkout) (RequestID, error) {
	return later(ctx, s, r, shop.CheckOutCart{Checkout: *checkout}, func(ctx context.Context, r *Request, c shop.CheckOutCart) (*shop.Order, error) {
		return s.CheckOut(ctx, r, &c.Checkout)
	}, shop.Event{})
}

// DeductLater is Deduct for a caller who does not wait. A refusal is also told as an event.
func (s *Selling) DeductLater(ctx context.Context, r *Request, deduct *shop.Deduct) (RequestID, error) {
	return later(ctx, s, r, deduct, s.Deduct, shop.Event{Type: shop.StockDeductionFailed, SKU: deduct.SKU, Quantity: deduct.Quantity})
}

// later runs a use case just as it would run for a caller who waits, but returns once
// its command is in the lane; the outcome is saved. What is refused sooner is refused
// here. ifRefused, if it has a type, is told of a saved refusal.
func later[C shop.Command[R], R any](
	ctx context.Context, s *Selling, r *Request, command C, use func(context.Context, *Request, C) (*R, error), ifRefused shop.Event,
) (RequestID, error) {
	if err := s.lanes.answers.Outage(); err != nil { // no outcome could be saved
		return "", err
	}
	weight := int64(max(shop.SizeOf[R](command), leastAsyncBytes))
	if s.asyncBytes.Add(weight) > maxAsyncBytes {
		s.asyncBytes.Add(-weight)
		return "", shop.Refuse(shop.CodeBusy, "too many asynchronous requests are waiting; try again in a moment")
	}
	id, request := s.newID(), *r
	requestID := RequestID(id.String() + "." + s.signer.Seal(auth.AsyncRequest, id.String()+" "+r.Name))

	ctx = context.WithoutCancel(ctx)
	queued, accepted := false, make(chan error, 1)
	request.queued = func() { queued = true; accepted <- nil }
	s.background.Go(func() {
		defer s.asyncBytes.Add(-weight)
		result, err := use(ctx, &request, command)
		if !queued {
			accepted <- err
			return
		}
		save := shop.SaveAnswer{Answer: shop.Answer{ID: id, Replayed: request.Replayed}}
		if err == nil {
			var encoded []byte
			encoded, err = json.Marshal(result)
			save.Result = string(encoded)
			s.throttles.storage.Charge(ctx, len(encoded)) // even a repeat has its whole answer kept
		}
		if err != nil {
			save.Refusal = s.refusalOf(err)
		}
		if err != nil && save.Refusal.Code != shop.CodeOutcomeUnknown {
			save.Event = ifRefused
			save.Event.Request, save.Event.Code = string(requestID), save.Refusal.Code
		}
		if _, err := commit.Run(ctx, s.lanes.answers, save); err != nil {
			s.log.Debug("the outcome of an asynchronous request was not saved", "request", id, "error", err) // the lane has logged why
		}
	})
	if err := <-accepted; err != nil {
		return "", err
	}
	return requestID, nil
}

func (s *Selling) refusalOf(err error) *shop.Error {
	if refusal := Refusal(err); refusal != nil {
		return refusal
	}
	s.log.Error("an asynchronous request failed", "error", err)
	return shop.Refuse(shop.CodeOutcomeUnknown, "something went wrong on the server; send the request again under the same Idempotency-Key")
}

// Answer returns the outcome of one of the caller's asynchronous requests, or nil while it has none.
func (s *Selling) Answer(ctx context.Context, r *Request, requestID RequestID) (*shop.Answer, error) {
	number, seal, _ := strings.Cut(string(requestID), ".")
	isOf := func(name string) bool {
		return name != "" && s.signer.Sealed(auth.AsyncRequest, number+" "+name, seal)
	}
	id, err := shop.ParseID(number)
	if err != nil || !isOf(r.Name) && !isOf(r.FormerName) || time.Since(store.MadeAt(id)) > shop.AnswerLifetime {
		return nil, shop.Refuse(shop.CodeNotFound, "you have made no such request in the last hour")
	}
	return s.db.Answer(ctx, id)
}
