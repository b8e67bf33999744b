package app

import (
	"context"
	_ "embed"
	"strings"
	"text/template"

	"github.com/go-json-experiment/json"

	"doorbuster/internal/auth"
	"doorbuster/internal/notify"
	"doorbuster/internal/shop"
	"doorbuster/internal/task"
)

const orderMailKind shop.TaskKind = "mail.order"

// OrderPagePath begins the private link to an order.
const OrderPagePath = "/order/"

// orderLettersText has a template for each type of event that the buyer is told of,
// named after that type. Its first line is the subject.
//
//go:embed order_mail.txt
var orderLettersText string

var orderLetters = template.Must(template.New("").Parse(orderLettersText))

// orderMails returns a task for each mail that a bundle calls for. A bundle is
// dispatched once, so each fact makes one mail.
func orderMails(bundle *shop.Bundle) (tasks []shop.Task) {
	for index, event := range bundle.Events {
		if orderLetters.Lookup(string(event.Type)) == nil {
			continue
		}
		data, _ := json.Marshal(&event) // it has just been read from JSON
		id := shop.EventID{Bundle: bundle.ID, Index: index}
		tasks = append(tasks, shop.Task{Kind: orderMailKind, Subject: id.String(), Order: event.Order, Data: string(data)})
	}
	return tasks
}

func (a *App) writeOrderMail(ctx context.Context, t *shop.Task) (*notify.Mail, error) {
	var letter struct {
		OrderView
		Event shop.Event
	}
	if err := json.Unmarshal([]byte(t.Data), &letter.Event); err != nil {
		return nil, task.Permanent(err)
	}
	order, err := a.db.Order(ctx, t.Order)
	switch event := letter.Event; {
	case err != nil:
		return nil, err
	case event.Type == shop.PaymentRequested && order.Status != shop.Pending,
		event.Type == shop.OrderPaid && order.Payment == shop.CashOnDelivery, // it was confirmed before
		event.Type == shop.RefundSent && event.Amount == 0:
		return nil, nil
	}
	letter.OrderView = a.viewOf(order)
	if letter.Event.Type == shop.PaymentRequested {
		// Not this node's copy of the settings, which may be older than the order.
		settings, err := a.Settings(ctx)
		if err != nil {
			return nil, err
		}
		letter.PaymentInstructions = settings.Payments.InstructionsFor(order.ID)
	}

	var text strings.Builder
	if err := orderLetters.ExecuteTemplate(&text, string(letter.Event.Type), letter); err != nil {
		return nil, task.Permanent(err)
	}
	subject, body, _ := strings.Cut(text.String(), "\n\n")
	return &notify.Mail{ID: t.Subject, To: order.Email, Subject: subject, Text: body}, nil
}

// An OrderView is an order as its buyer reads it, in a mail or on its page.
type OrderView struct {
	*shop.Order
	Link string
}

func (a *App) viewOf(order *shop.Order) OrderView {
	a.sayHowToPay(order)
	id := order.ID.String()
	return OrderView{Order: order, Link: a.PublicURL() + OrderPagePath + id + "/" + a.sessions.signer.Seal(auth.OrderPage, id)}
}

// ViewOrder returns the order that a private link leads to.
func (a *App) ViewOrder(ctx context.Context, id, seal string) (OrderView, error) {
	number, err := shop.ParseID(id)
	if err != nil || !a.sessions.signer.Sealed(auth.OrderPage, id, seal) {
		return OrderView{}, shop.Refuse(shop.CodeNotFound, "this link leads to no order; check that all of it was copied")
	}
	order, err := a.db.Order(ctx, number)
	if err != nil {
		return OrderView{}, err
	}
	return a.viewOf(order), nil
}

// A Sum is one line under an order's items.
type Sum struct{ Label, Amount string }

// Sums explains the total, leaving out what is zero.
func (v OrderView) Sums() (sums []Sum) {
	add := func(label string, amount shop.Money) {
		if amount != 0 {
			sums = append(sums, Sum{label, v.Currency.Format(amount)})
		}
	}
	add("Discount", -v.Discount)
	add("Shipping", v.Shipping)
	if !v.TaxIncluded {
		add("Tax", v.Tax)
	}
	sums = append(sums, Sum{"Total", v.Currency.Format(v.Total)})
	if v.TaxIncluded {
		add("Tax included", v.Tax)
	}
	add("Refunded", v.Refunded)
	return sums
}

// Cost is a line's price times its quantity.
func (v OrderView) Cost(line shop.Line) string {
	return v.Currency.Format(line.Price * shop.Money(line.Quantity))
}

// Destination is the address, a line at a time.
func (v OrderView) Destination() (lines []string) {
	if to := v.Address; to != nil {
		for _, line := range []string{to.Name, to.Line1, to.Line2, to.City + " " + to.Region + " " + to.PostalCode, to.Country} {
			if line = strings.Join(strings.Fields(line), " "); line != "" {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// Deadline is when the hold ends.
func (v OrderView) Deadline() string { return v.ExpiresAt.UTC().Format("2 January 2006, 15:04 MST") }
