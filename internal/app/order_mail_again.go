package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"doorbuster/internal/notify"
	"doorbuster/internal/shop"
)

// A mail has the links of so many orders, chosen among so many of the address's newest.
const (
	maxMailedLinks = 20
	linkCandidates = 250
)

// MailOrderAgain sends the buyer the mail that fits their order as it is now.
func (s *Selling) MailOrderAgain(ctx context.Context, r *Request, id shop.ID) (*shop.Order, error) {
	if err := s.mail.needMail(); err != nil {
		return nil, err
	}
	return s.runOrder(ctx, s.lanes.payments, r, "mail order again", shop.MailOrderAgain{OnOrder: shop.OnOrder{ID: id}})
}

// letterFor names the template that says how an order stands.
func letterFor(order *shop.Order) shop.EventType {
	switch shop.Status(order.Stage()) {
	case shop.Pending:
		return shop.PaymentRequested
	case shop.Confirmed:
		return shop.OrderConfirmed
	case shop.Paid:
		return shop.OrderPaid
	case shop.Fulfilled:
		return shop.OrderFulfilled
	default:
		return "ended"
	}
}

// AskOrderLinks mails an address the private links of its orders. It answers the same for one that has none.
func (m *Mail) AskOrderLinks(ctx context.Context, r *Request, email, language string) error {
	if err := cmp.Or(m.needMail(), m.admitMail(ctx)); err != nil {
		return err
	}
	_, err := run(ctx, m.lanes.accounts, r, "ask order links", shop.AskOrderLinks{Email: shop.LoginOf(email), Language: language})
	return err
}

// writeOrderLinks quotes nothing that was typed: anyone can have it sent to any address.
func (m *Mail) writeOrderLinks(ctx context.Context, t *shop.Task) (*notify.Mail, error) {
	orders, err := m.db.Orders(ctx, OrderFilter{Email: shop.Login(t.Subject)}, 0, linkCandidates)
	if orders = slices.DeleteFunc(orders, func(o *shop.Order) bool { return !o.Mailed() }); err != nil || len(orders) == 0 {
		return nil, err
	}
	if allowed, err := m.countUnproved(ctx, t, orders[0].Email, false); !allowed {
		return nil, err
	}
	// Anyone can leave unpaid orders under an address, and those must not crowd out the ones that were bought.
	bought := func(o *shop.Order) bool {
		return !o.PaidAt.IsZero() || o.Status == shop.Paid || o.Status == shop.Fulfilled
	}
	listed := slices.Concat(slices.DeleteFunc(slices.Clone(orders), func(o *shop.Order) bool { return !bought(o) }), slices.DeleteFunc(slices.Clone(orders), bought))

	l, brand := m.Languages().Match(cmp.Or(t.Data, orders[0].Language)), m.Profile().Brand
	parts := []string{l.T("mail.orders", "shop", brand.Name)}
	for _, order := range listed[:min(len(listed), maxMailedLinks)] {
		facts := []string{l.T("order.number", "id", string(order.Number)), l.Time(order.CreatedAt.In(brand.Location())), l.T("status." + order.Stage())}
		parts = append(parts, strings.Join(facts, " · ")+"\n"+m.PublicURL()+m.OrderPath(order))
	}
	text := strings.Join(append(parts, l.T("mail.orders_end")), "\n\n") + "\n"
	return &notify.Mail{To: orders[0].Email, Subject: l.T("mail.orders_subject", "shop", brand.Name), Text: text}, nil
}
