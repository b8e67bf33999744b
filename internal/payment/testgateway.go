package payment

import (
	"context"

	"doorbuster/internal/shop"
)

// TestPage follows an order's payment URL to make that of the test gateway's pay-or-decline page.
const TestPage = "/test"

// ReturnPage follows an order's payment URL to make the one to which a gateway sends a buyer who has paid.
const ReturnPage = "/return"

// Test is the gateway of scratch shops. It moves no money and keeps no state, so
// it works across nodes and restarts: a choice on its page is recorded at once.
type Test struct{}

// Decide is the report of a buyer's choice on the pay-or-decline page.
func (Test) Decide(payment *shop.Payment, pay bool) shop.SessionReport {
	if !pay {
		return testReport(payment, shop.SessionClosed)
	}
	return testReport(payment, shop.SessionPaid)
}

func (Test) Create(_ context.Context, payment *shop.Payment, _ string) (shop.SessionReport, error) {
	return testReport(payment, shop.SessionOpen), nil
}

func (Test) Fetch(_ context.Context, payment *shop.Payment) (shop.SessionReport, error) {
	return testReport(payment, shop.SessionOpen), nil
}

func (Test) Expire(_ context.Context, payment *shop.Payment) (shop.SessionReport, error) {
	return testReport(payment, shop.SessionClosed), nil
}

func (Test) Refund(_ context.Context, _ *shop.Payment, refund *shop.Refund) (shop.RefundReport, error) {
	return shop.RefundReport{Refund: refund.ID, Reference: "test_" + refund.ID.String(), Amount: refund.Amount}, nil
}

func (Test) Refunds(context.Context, *shop.Payment) ([]shop.RefundReport, error) { return nil, nil }

func testReport(payment *shop.Payment, state shop.SessionState) shop.SessionReport {
	return shop.SessionReport{
		Order: payment.Order, Payment: payment.ID, State: state, Amount: payment.Amount, Currency: payment.Currency,
		Session: "test_" + payment.ID.String(), URL: payment.Link.ReturnURL + TestPage,
	}
}
