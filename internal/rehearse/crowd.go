package rehearse

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// A Result is what the crowd saw.
type Result struct {
	Buyers                   int // who came
	Ordered, SoldOut, Failed int // by what they were told; those who walked away were told nothing
	WalkedAway               int
	ClickedTwice             int // at once, or after the answer
	Requests                 int
	Resent                   int // requests that were sent again after an error, a 429 or a 5xx

	Took       time.Duration
	Selling    time.Duration // from the start to the last order
	P50, P99   time.Duration // from a click to its order, with any resending
	LongestGap time.Duration // between one order and the next
}

// OrdersPerSecond is the rate at which orders were acknowledged while there was stock.
func (r Result) OrdersPerSecond() float64 {
	if r.Ordered == 0 {
		return 0
	}
	return float64(r.Ordered) / r.Selling.Seconds()
}

// Play lets the crowd in, and returns when every buyer has left. It is called
// once. A buyer who fails stops the crowd: the shop is down, or answers wrongly.
func (s *Sale) Play(ctx context.Context) (Result, error) {
	s.buyers = make([]buyer, s.Buyers)
	sent, resent, began := s.client.sent.Load(), s.client.resent.Load(), time.Now()
	var crowd sync.WaitGroup
	for range s.Connections {
		crowd.Go(func() {
			for ctx.Err() == nil && !s.stopped.Load() {
				number := int(s.arrived.Add(1)) - 1
				if number >= s.Buyers {
					return
				}
				b := s.visit(ctx, number, began)
				s.buyers[number] = b
				s.served.Add(1)
				if b.order() != 0 {
					s.ordered.Add(1)
				}
				if b.soldOut() {
					s.turnedAway.Add(1)
				}
				if b.failure != nil {
					s.Stop()
				}
				if s.Pause > 0 {
					time.Sleep(rand.N(s.Pause))
				}
			}
		})
	}
	crowd.Wait()
	s.buyers = s.buyers[:s.served.Load()]
	result := tally(s.buyers)
	result.Took = time.Since(began)
	result.Requests, result.Resent = int(s.client.sent.Load()-sent), int(s.client.resent.Load()-resent)
	return result, ctx.Err()
}

// Stop lets no more buyers in. Those who are shopping finish.
func (s *Sale) Stop() { s.stopped.Store(true) }

// Progress says how many buyers have left so far, and how many of them with an order.
func (s *Sale) Progress() (served, ordered int) { return int(s.served.Load()), int(s.ordered.Load()) }

func tally(buyers []buyer) Result {
	r := Result{Buyers: len(buyers)}
	var times, waits []time.Duration
	for _, b := range buyers {
		if b.clickedTwice {
			r.ClickedTwice++
		}
		switch {
		case b.hungUp:
			r.WalkedAway++
		case b.order() != 0:
			r.Ordered++
			times, waits = append(times, b.at), append(waits, b.took)
		case b.soldOut():
			r.SoldOut++
		case b.failure != nil:
			r.Failed++
		}
	}
	if r.Ordered == 0 {
		return r
	}
	slices.Sort(waits)
	r.P50, r.P99 = waits[len(waits)/2], waits[len(waits)*99/100]
	slices.Sort(times)
	for _, at := range times {
		r.LongestGap, r.Selling = max(r.LongestGap, at-r.Selling), at
	}
	return r
}
