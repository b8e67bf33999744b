package console

import (
	"cmp"
	"slices"
	"strings"

	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
)

// Packers may put right what they type themselves. Where the goods and the order's link go is not theirs to change.
func (c *console) correctionRoutes() {
	page := on{"/orders/{id}"}
	c.action("save-order-email", auth.Sell, page, c.correcting("email address", func(v *visit) shop.OrderDetails {
		return shop.OrderDetails{Email: ifChanged(v, "email", v.text("email"))}
	}))
	c.action("save-order-address", auth.Sell, page, c.correcting("address", func(v *visit) shop.OrderDetails {
		return shop.OrderDetails{Address: &shop.Address{
			Name: v.text("name"), Line1: v.text("line1"), Line2: v.text("line2"), District: v.text("district"), City: v.text("city"),
			Region: v.text("region"), PostalCode: v.text("postal_code"), Country: v.text("country"), Phone: v.text("phone"),
		}}
	}))
	c.action("save-order-tracking", auth.Ship, page, c.correcting("tracking", func(v *visit) shop.OrderDetails {
		return shop.OrderDetails{
			TrackingNumber: ifChanged(v, "tracking_number", v.text("tracking_number")), TrackingURL: ifChanged(v, "tracking_url", v.text("tracking_url")),
		}
	}))
	c.action("save-order-note", auth.Ship, page, c.correcting("note", func(v *visit) shop.OrderDetails {
		return shop.OrderDetails{Note: ifChanged(v, "note", v.text("note"))}
	}))
	c.action("mail-again", auth.Ship, page, func(v *visit) (done, error) {
		order, err := c.app.Selling.MailOrderAgain(v, &v.Request, shop.IDOf(v.subject()))
		if err != nil {
			return done{}, err
		}
		return done{what: "Sent the mail of order " + string(order.Number) + " again"}, nil
	})
}

// correcting logs only which part was corrected: the log outlasts the buyer's erasure.
func (c *console) correcting(part string, read func(*visit) shop.OrderDetails) action {
	return func(v *visit) (done, error) {
		order, err := c.app.Selling.CorrectOrder(v, &v.Request, shop.IDOf(v.subject()), read(v))
		if err != nil {
			return done{}, err
		}
		return done{what: "Saved the " + part + " of order " + string(order.Number)}, nil
	}
}

func (v *visit) countryChoices() []choice {
	choices := []choice{{"", "Choose"}}
	for _, country := range v.english.Countries() {
		choices = append(choices, choice{country.Code, country.Name})
	}
	return choices
}

// addressWarning is that of the last correction to leave the country or region.
func addressWarning(order *shop.Order) string {
	now := orZero(order.Address)
	for _, entry := range slices.Backward(order.Corrections) {
		if was := entry.Was.Address; was != nil && (was.Country != now.Country || was.Region != now.Region) {
			return entry.Warning
		}
	}
	return ""
}

// A historyLine is one line of an order's history.
type historyLine struct {
	shop.Correction
	what string
}

// history is newest first.
func history(order *shop.Order) (steps []historyLine) {
	steps = []historyLine{{shop.Correction{At: order.CreatedAt}, "Placed"}, {shop.Correction{At: order.PaidAt}, "Paid"}, {shop.Correction{At: order.FulfilledAt}, "Shipped"}}
	steps = slices.DeleteFunc(steps, func(s historyLine) bool { return s.At.IsZero() })
	for _, entry := range order.Corrections {
		steps = append(steps, historyLine{entry, "Corrected by " + cmp.Or(entry.By, "the command line")})
	}
	slices.SortStableFunc(steps, func(a, b historyLine) int { return a.At.Compare(b.At) })
	slices.Reverse(steps)
	return steps
}

// formerly says what a correction replaced.
func (v *visit) formerly(was shop.OrderDetails) (lines []string) {
	add := func(name string, text *string) {
		if text != nil {
			lines = append(lines, name+either(*text == "", " was empty", " was: "+*text))
		}
	}
	if was.Address != nil {
		add("Address", new(strings.Join(v.destination(either(*was.Address == shop.Address{}, nil, was.Address)), ", ")))
	}
	add("Email", was.Email)
	add("Tracking number", was.TrackingNumber)
	add("Tracking link", was.TrackingURL)
	add("Note", was.Note)
	if was.Metadata != nil {
		add("Metadata", new(was.Metadata.String()))
	}
	return lines
}
