// Package notify talks to those who want to hear of the shop: webhook
// endpoints, a mail server and a Redis stream. It sends one thing at a time and
// keeps nothing: what is still to be sent is a task.
package notify

import (
	"time"

	"doorbuster/internal/guard"
	"doorbuster/internal/shop"
)

// A breaker opens after so many failures in a row. The pause is short, so that
// a receiver that is back hears soon, and a dead one still costs next to nothing.
const (
	breakAfter = 5
	breakFor   = 2 * time.Second
)

// BreakerName is the name of a webhook's breaker.
func BreakerName(webhook shop.ID) string { return "webhook:" + webhook.String() }

// newBreaker keeps a backlog from being thrown at a receiver that is down.
func newBreaker(breakers *guard.Breakers, name, effect string) *guard.Breaker {
	return breakers.For(guard.Dependency{Name: name, Effect: effect, Failures: breakAfter, Pause: breakFor})
}
