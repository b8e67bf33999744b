// Package notify talks to those who want to hear of the shop: webhook
// endpoints, a mail server and a Redis stream. It sends one thing at a time and
// keeps nothing: what is still to be sent is a task.
package notify

import (
	"time"

	"github.com/failsafe-go/failsafe-go/circuitbreaker"
)

// A breaker opens after so many failures in a row. The pause is short, so that
// a receiver that is back hears soon, and a dead one still costs next to nothing.
const (
	breakAfter = 5
	breakFor   = 2 * time.Second
)

// A breaker keeps a backlog from being thrown at a receiver that is down.
type breaker struct {
	circuit circuitbreaker.CircuitBreaker[struct{}]
}

func newBreaker() breaker {
	return breaker{circuitbreaker.NewBuilder[struct{}]().WithFailureThreshold(breakAfter).WithSuccessThreshold(1).WithDelay(breakFor).Build()}
}

// Paused says for how much longer nothing should be sent.
func (b breaker) Paused() time.Duration { return b.circuit.RemainingDelay() }

func (b breaker) record(alive bool) {
	if b.circuit.IsOpen() {
		if b.Paused() > 0 {
			return // it began before the breaker opened
		}
		b.circuit.HalfOpen()
	}
	if alive {
		b.circuit.RecordSuccess()
	} else {
		b.circuit.RecordFailure()
	}
}
