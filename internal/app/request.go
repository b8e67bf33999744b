package app

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"

	"doorbuster/internal/auth"
	"doorbuster/internal/commit"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

// A Request says who asks for a use case, and under which idempotency key.
type Request struct {
	auth.Caller
	Key string // optional

	// Replayed is set by the use case when its answer came from a receipt.
	Replayed bool

	queued func() // if set, is called once the use case's command is in its lane
}

// buyerOf is the caller as the rules see them.
func buyerOf(caller auth.Caller) shop.Buyer {
	buyer := shop.Buyer{Shopper: caller.Shopper, Operator: caller.Scope != "", Verified: caller.Verified, Guest: shop.ShopperID(caller.FormerName)}
	if caller.Verified {
		buyer.Email = string(caller.Login)
	}
	return buyer
}

// run puts a command through a lane, once for the request's key.
func run[R any](ctx context.Context, lane *commit.Lane, r *Request, name string, command shop.Command[R]) (result R, err error) {
	answer, err := runByReference(ctx, lane, r, name, command)
	if err != nil {
		return result, err
	}
	return *answer, nil
}

// runByReference is run for a large result. Each copy of one would be on the stack of every request that waits.
func runByReference[R any](ctx context.Context, lane *commit.Lane, r *Request, name string, command shop.Command[R]) (*R, error) {
	if r.Key == "" || r.Name == "" {
		return submit(ctx, lane, r, command)
	}
	once, err := onceFor(r, name, command)
	if err != nil {
		return nil, err
	}
	outcome, err := submit(ctx, lane, r, once)
	if unsure, ok := errors.AsType[*shop.UnsureRefusal](err); ok {
		var guest *shop.Shopper
		if guest, err = lane.DB.Shopper(ctx, once.Guest); err == nil {
			outcome, err = once.Reconsider(unsure, guest)
		}
	}
	if err != nil {
		return nil, err
	}
	r.Replayed = outcome.Replayed
	return &outcome.Result, nil
}

// onceFor ties a command to the request's key. Receipts hold a hash of name and of the command's JSON,
// so changing either for a request that stays the same turns retries across an upgrade into key_reused.
func onceFor[R any](r *Request, name string, command shop.Command[R]) (*shop.Once[R], error) {
	if len(r.Key) > shop.MaxKeyBytes {
		return nil, shop.Invalid("the Idempotency-Key is %d bytes long; the most is %d", len(r.Key), shop.MaxKeyBytes)
	}
	encoded, err := json.Marshal(command, json.Deterministic(true))
	if err != nil {
		return nil, shop.Invalid("the request is not valid UTF-8")
	}
	once := &shop.Once[R]{Command: command, Key: shop.DigestOf(r.Name, r.Key), Request: shop.DigestOf(name, string(encoded))}
	if r.Shopper.IsGuest() {
		once.Guest = r.Shopper
	} else if r.FormerName != "" {
		once.Guest, once.FormerKey = shop.ShopperID(r.FormerName), shop.DigestOf(r.FormerName, r.Key)
	}
	return once, nil
}

func submit[R any](ctx context.Context, lane *commit.Lane, r *Request, command shop.Command[R]) (*R, error) {
	pending := commit.Submit(ctx, lane, command)
	if r.queued != nil && pending.Queued() {
		r.queued()
	}
	return pending.Result()
}

// Refusal returns what may be told of a use case's error, or nil if it is internal.
func Refusal(err error) *shop.Error {
	if fault, ok := errors.AsType[*store.Fault](err); ok {
		err = commit.Refusal(fault)
	}
	refusal, _ := errors.AsType[*shop.Error](err)
	return refusal
}
