// Package payment owns the talk with payment gateways: Stripe Checkout, and a
// test gateway that moves no money. It makes each call once. Retrying is for the
// durable tasks that call it, and what an answer means for an order is in package shop.
package payment

import (
	"context"
	"errors"

	"doorbuster/internal/shop"
)

// A Gateway hosts payment pages and moves the money. Every call is safe to repeat.
type Gateway interface {
	// Create makes a payment's page, or returns the one it made before.
	Create(ctx context.Context, payment *shop.Payment, email string) (shop.SessionReport, error)

	// Fetch says what has become of the page.
	Fetch(ctx context.Context, payment *shop.Payment) (shop.SessionReport, error)

	// Expire ends the page. Its report is of a closed page, or of one that was paid first.
	Expire(ctx context.Context, payment *shop.Payment) (shop.SessionReport, error)

	// Refund returns money, or reports that it did so before.
	Refund(ctx context.Context, payment *shop.Payment, refund *shop.Refund) (shop.RefundReport, error)

	// Refunds lists a payment's refunds, whoever made them.
	Refunds(ctx context.Context, payment *shop.Payment) ([]shop.RefundReport, error)
}

// Any error of a Gateway but these may pass by itself.
var (
	// ErrRefused means that the same call would be refused again.
	ErrRefused = errors.New("the gateway refused")

	// ErrKeySpent means that the gateway will repeat this failure for as long as
	// it is asked under the same key. The caller raises SpentKeys, durably, and tries again.
	ErrKeySpent = errors.New("the gateway failed part-way")

	// ErrPaused means that no call was made, because the last ones all failed.
	ErrPaused = errors.New("calls to the gateway are paused after repeated failures")
)
