package test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/go-json-experiment/json"
)

// A step is a request and what it must do to one variant's stock.
type step struct {
	request request
	change  Stock
}

// An observation is what the client learned from a step.
type observation struct {
	outcome outcome
	stock   *Stock // if the answer shows all counts
	left    *int64 // if it was a refusal
}

// stockModel is a shop with one variant that serves one request at a time.
func stockModel(initial Stock) porcupine.Model {
	return porcupine.Model{
		Init: func() any { return initial },
		Step: func(state, input, output any) (bool, any) {
			before, change, seen := state.(Stock), input.(step).change, output.(observation)
			after := Stock{before.Available + change.Available, before.Held + change.Held, before.Sold + change.Sold}
			if after.Available < 0 {
				return seen.outcome == "sold_out" && *seen.left == before.Available, before
			}
			succeeded := seen.outcome == isOK || seen.outcome == isCreated
			return succeeded && (seen.stock == nil || *seen.stock == after), after
		},
	}
}

// nextStep picks what a client does next. It pays for or cancels only its own pending order, if it has one.
func nextStep(random *rand.Rand, pending *Order) step {
	n := 1 + random.Int64N(3)
	if pending != nil {
		units := pending.Items[0].Quantity
		if random.IntN(2) == 0 {
			return step{pending.pay(), Stock{Held: -units, Sold: units}}
		}
		return step{pending.cancel(), Stock{Held: -units, Available: units}}
	}
	return []step{
		{order("cap", n), Stock{Available: -n, Held: n}},
		{deduct("cap", n), Stock{Available: -n, Sold: n}},
		{adjust("cap", n), Stock{Available: n}},
		{inventory("cap"), Stock{}},
	}[random.IntN(4)]
}

// observe reads an answer, and returns the order if it placed one.
func observe(r reply) (seen observation, placed *Order, err error) {
	seen.outcome = r.outcome()
	switch {
	case seen.outcome == isCreated:
		err = json.Unmarshal(r.body, &placed)
	case seen.outcome == "sold_out":
		var p problem
		err = json.Unmarshal(r.body, &p)
		seen.left = p.Available
	case r.request.path == inventory("cap").path || r.request.body["sku"] != nil:
		err = json.Unmarshal(r.body, &seen.stock)
	}
	return seen, placed, err
}

func TestTwoNodesActAsOneShop(t *testing.T) {
	t.Parallel()
	const clients, steps = 6, 150
	s := mysqlShop(t)
	s.stock("cap", 5)

	began := time.Now()
	histories := make([][]porcupine.Operation, clients)
	inParallel(clients, func(client int) {
		random := rand.New(rand.NewPCG(1, uint64(client)))
		var pending *Order
		for range steps {
			next := nextStep(random, pending)
			called := time.Since(began)
			r := s.send(next.request)
			returned := time.Since(began)

			seen, placed, err := observe(r)
			if err != nil || !slices.Contains([]outcome{isOK, isCreated, "sold_out"}, seen.outcome) {
				t.Errorf("%v: %v", r, err)
				return
			}
			pending = placed
			histories[client] = append(histories[client], porcupine.Operation{
				ClientId: client, Input: next, Output: seen, Call: int64(called), Return: int64(returned),
			})
		}
	})

	verdict := porcupine.CheckOperationsTimeout(stockModel(Stock{Available: 5}), slices.Concat(histories...), patience)
	if verdict != porcupine.Ok {
		t.Errorf("no order of these requests, one at a time, was found to give these answers: %s", verdict)
	}
}
