package rehearse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http/httptrace"
	"sync"
	"time"

	"doorbuster/internal/shop"
)

// A habit is how a buyer treats the button that places the order.
type habit uint8

const (
	clicksOnce   habit = iota
	doubleClicks       // sends the order twice at once
	retries            // sends it again after the answer, as if that had been lost
	walksAway          // hangs up as soon as it is sent
)

// habitOf gives 5 in 100 buyers a double click, 3 a retry, and makes 1 walk away.
func habitOf(number int) habit {
	switch number % 100 {
	case 1, 21, 41, 61, 81:
		return doubleClicks
	case 2, 35, 68:
		return retries
	case 3:
		return walksAway
	}
	return clicksOnce
}

// An answer is what a buyer was told in reply to one click. With neither an
// order nor soldOut, they do not know whether they have an order.
type answer struct {
	order   shop.ID
	total   shop.Money
	soldOut bool
}

// A buyer is the record of one visit.
type buyer struct {
	answers [2]answer
	failure error // an answer that a buyer should never get, or the last error before giving up

	hungUp, clickedTwice, paid bool

	at, took time.Duration // when the first answer came, from the start of the sale, and the wait for it
}

// order is the one that the buyer was told they have, or zero.
func (b *buyer) order() shop.ID { return max(b.answers[0].order, b.answers[1].order) }

func (b *buyer) soldOut() bool {
	return b.order() == 0 && (b.answers[0].soldOut || b.answers[1].soldOut)
}

// email is in a domain that can never receive mail.
func (s *Sale) email(number int) string { return fmt.Sprintf("buyer-%d@%s.invalid", number, s.SKU) }

// visit plays one buyer from arrival to payment.
func (s *Sale) visit(ctx context.Context, number int, began time.Time) (b buyer) {
	order, err := s.approach(ctx, number)
	if err != nil {
		b.answers[0], b.failure = answerOf(err)
		return b
	}
	habit := habitOf(number)
	if habit == walksAway {
		b.hungUp = true
		s.hangUp(ctx, order)
		return b
	}

	var second sync.WaitGroup
	var failures [2]error
	if b.clickedTwice = habit != clicksOnce; habit == doubleClicks {
		second.Go(func() { b.answers[1], failures[1] = s.click(ctx, order) })
	}
	clicked := time.Now()
	b.answers[0], failures[0] = s.click(ctx, order)
	b.at, b.took = time.Since(began), time.Since(clicked)
	second.Wait()
	if habit == retries {
		b.answers[1], failures[1] = s.click(ctx, order)
	}
	if b.failure = cmp.Or(failures[:]...); b.failure == nil && b.order() != 0 && !s.Direct {
		b.failure = s.client.pay(ctx, b.order())
		b.paid = b.failure == nil
	}
	return b
}

func (s *Sale) click(ctx context.Context, order call) (answer, error) {
	var placed struct {
		ID    shop.ID    `json:"id"`
		Total shop.Money `json:"total"`
	}
	if err := s.client.send(ctx, order, &placed); err != nil {
		return answerOf(err)
	}
	return answer{order: placed.ID, total: placed.Total}, nil
}

// answerOf tells the one refusal that a buyer should expect from the rest.
func answerOf(err error) (answer, error) {
	if refused, ok := errors.AsType[*refusal](err); ok && refused.Code == shop.CodeSoldOut {
		return answer{soldOut: true}, nil
	}
	return answer{}, err
}

// hangUp sends an order and closes the connection a moment later, when the shop may or may not have taken it.
func (s *Sale) hangUp(ctx context.Context, order call) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	trace := &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { time.AfterFunc(time.Millisecond, cancel) }}
	_ = s.client.attempt(httptrace.WithClientTrace(ctx, trace), order, nil) // nobody is there to hear the answer
}
