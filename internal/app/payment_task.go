package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"doorbuster/internal/commit"
	"doorbuster/internal/payment"
	"doorbuster/internal/shop"
	"doorbuster/internal/task"
)

// gatewaySlots calls of each kind keep up with the pace while Stripe takes up to 0.8 s over one.
const gatewaySlots = 16

// A gatewayCall is a task's payment, or its refund and that refund's payment, as last committed.
type gatewayCall struct {
	shop.OnPayment
	gateway payment.Gateway
	payment *shop.Payment
	refund  *shop.Refund
}

// workPayments makes the calls that commands have asked for.
func (a *App) workPayments(ctx context.Context) {
	// Somebody waits for a link, or for the units behind one, so those are tried again soon.
	urgent := task.Worker{LongestPause: 10 * time.Second, Attempts: 500}
	// A refund is tried for about three days before it is left to the operator.
	patient := task.Worker{LongestPause: 10 * time.Minute, Attempts: 600}

	a.workGateway(ctx, shop.TaskCreateLink, urgent, a.createLink)
	a.workGateway(ctx, shop.TaskCloseLink, urgent, a.closeLink)
	a.workGateway(ctx, shop.TaskAskPayment, urgent, a.askPayment)
	a.workGateway(ctx, shop.TaskSendRefund, patient, a.sendRefund)
	a.workGateway(ctx, shop.TaskListRefunds, patient, a.listRefunds)
}

func (a *App) workGateway(ctx context.Context, kind shop.TaskKind, worker task.Worker, do func(context.Context, gatewayCall) error) {
	worker.Kind, worker.Slots, worker.Timeout = kind, gatewaySlots, time.Minute
	worker.Paused = func() time.Duration {
		if stripe := a.stripe(); stripe != nil {
			return stripe.Paused()
		}
		return 0
	}
	worker.Do = func(ctx context.Context, t *shop.Task) error {
		call, err := a.gatewayCall(ctx, t)
		if err == nil {
			err = do(ctx, call)
		}
		switch {
		case errors.Is(err, payment.ErrPaused):
			return task.NotYet(time.Now().Add(time.Second))
		case errors.Is(err, payment.ErrRefused), shop.CodeOf(err) == shop.CodeConflict:
			return task.Permanent(err)
		}
		return err
	}
	a.work(ctx, worker)
}

func (a *App) gatewayCall(ctx context.Context, t *shop.Task) (call gatewayCall, err error) {
	ledger, err := a.db.Ledger(ctx, t.Order)
	if err != nil {
		return call, err
	}
	id := shop.IDOf(t.Subject)
	if call.refund = ledger.Refund(id); call.refund != nil {
		id = call.refund.Payment
	}
	stripe := a.stripe()
	switch call.payment = ledger.Payment(id); {
	case call.payment == nil:
		return call, task.Permanent(fmt.Errorf("order %s has no payment or refund %s", t.Order, t.Subject))
	case call.payment.Method == shop.TestGateway:
		call.gateway = payment.Test{}
	case stripe != nil:
		call.gateway = stripe
	default:
		return call, errors.New("the node that tried has no --stripe-key")
	}
	call.OnPayment = shop.OnPayment{Order: t.Order, Payment: id}
	return call, nil
}

// record commits a command that has no result.
func (a *App) record(ctx context.Context, command shop.Command[struct{}]) error {
	_, err := commit.Run(ctx, a.payments, command)
	return err
}

func (a *App) createLink(ctx context.Context, call gatewayCall) error {
	if call.payment.Status != shop.PaymentCreating {
		return nil
	}
	order, err := a.db.Order(ctx, call.Order)
	if err != nil {
		return err
	}
	switch report, err := call.gateway.Create(ctx, call.payment, order.Email); {
	case errors.Is(err, payment.ErrKeySpent):
		return errors.Join(err, a.record(ctx, shop.SpendKey{OnPayment: call.OnPayment, Spent: call.payment.Link.SpentKeys}))
	case errors.Is(err, payment.ErrRefused):
		return a.record(ctx, shop.FailPayment{OnPayment: call.OnPayment, Reason: err.Error()})
	case err != nil:
		return err
	default:
		return a.record(ctx, shop.RecordSession{SessionReport: report})
	}
}

func (a *App) closeLink(ctx context.Context, call gatewayCall) error {
	if call.payment.Status != shop.PaymentClosing {
		return nil
	}
	report, err := call.gateway.Expire(ctx, call.payment)
	if err != nil {
		return err
	}
	return a.record(ctx, shop.RecordSession{SessionReport: report, Overdue: true})
}

func (a *App) askPayment(ctx context.Context, call gatewayCall) error {
	if call.payment.Status == shop.PaymentPaid || call.payment.Session == "" {
		return nil
	}
	report, err := call.gateway.Fetch(ctx, call.payment)
	if err != nil {
		return err
	}
	return a.record(ctx, shop.RecordSession{SessionReport: report})
}

func (a *App) sendRefund(ctx context.Context, call gatewayCall) error {
	if call.refund.Status != shop.RefundPending {
		return nil
	}
	switch report, err := call.gateway.Refund(ctx, call.payment, call.refund); {
	case errors.Is(err, payment.ErrKeySpent):
		return errors.Join(err, a.spendRefundKey(ctx, call))
	case errors.Is(err, payment.ErrRefused):
		return a.explainRefusedRefund(ctx, call, err)
	case err != nil:
		return err
	default:
		return a.record(ctx, shop.RecordRefunds{OnPayment: call.OnPayment, Reports: []shop.RefundReport{report}})
	}
}

func (a *App) spendRefundKey(ctx context.Context, call gatewayCall) error {
	return a.record(ctx, shop.SpendKey{OnPayment: call.OnPayment, Refund: call.refund.ID, Spent: call.refund.SpentKeys})
}

// explainRefusedRefund looks for the usual cause of a refusal, which needs no
// operator: the money has been refunded at the gateway, and no webhook has said so.
func (a *App) explainRefusedRefund(ctx context.Context, call gatewayCall, refusal error) error {
	if err := a.listRefunds(ctx, call); err != nil {
		return err
	}
	ledger, err := a.db.Ledger(ctx, call.Order)
	if err != nil {
		return err
	}
	if now := ledger.Refund(call.refund.ID); now.Status != shop.RefundPending || now.Amount != call.refund.Amount {
		return task.NotYet(time.Now())
	}
	// Under the same key, the operator's retry could only be told of this refusal again.
	if err := a.spendRefundKey(ctx, call); err != nil {
		return err
	}
	return refusal
}

func (a *App) listRefunds(ctx context.Context, call gatewayCall) error {
	if call.payment.Status != shop.PaymentPaid {
		// Word of a refund has overtaken word of its payment.
		if err := a.askPayment(ctx, call); err != nil {
			return err
		}
		return errors.New("the payment was not known to be paid")
	}
	reports, err := call.gateway.Refunds(ctx, call.payment)
	if err != nil {
		return err
	}
	return a.record(ctx, shop.RecordRefunds{OnPayment: call.OnPayment, Reports: reports})
}
