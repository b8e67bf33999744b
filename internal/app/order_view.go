package app

import (
	"context"
	"strings"

	"doorbuster/internal/auth"
	"doorbuster/internal/locale"
	"doorbuster/internal/shop"
)

// OrderPagePath begins the private link to an order.
const OrderPagePath = "/order/"

// Languages returns those in which the shop writes to shoppers.
func (a *App) Languages() *locale.Languages { return a.outside.languages }

// OrderPath is the path of an order's private link.
func (a *App) OrderPath(id shop.ID) string {
	return OrderPagePath + id.String() + "/" + a.sessions.signer.Seal(auth.OrderPage, id.String())
}

// ViewOrder returns the order that a private link leads to.
func (a *App) ViewOrder(ctx context.Context, id, seal string) (*shop.Order, error) {
	number, err := shop.ParseID(id)
	if err != nil || !a.sessions.signer.Sealed(auth.OrderPage, id, seal) {
		return nil, shop.Refuse(shop.CodeNotFound, "this link leads to no order; check that all of it was copied")
	}
	return a.Order(ctx, auth.Caller{}, number)
}

// ProductsOf returns the handle of the product of each variant that exists.
func (a *App) ProductsOf(ctx context.Context, skus []shop.SKU) (map[shop.SKU]shop.Handle, error) {
	return a.db.ProductsOf(ctx, skus)
}

// A Sum is one line under some items, in a mail or on a page.
type Sum struct {
	Label, Amount string
	Total         bool
}

// Sums explains a total, leaving out what is zero.
func Sums(l *locale.Language, b shop.Breakdown, total, refunded shop.Money) (sums []Sum) {
	add := func(label string, amount shop.Money) {
		if amount != 0 {
			sums = append(sums, Sum{Label: label, Amount: l.Money(amount, b.Currency)})
		}
	}
	if b.Subtotal != total || b.Discount != 0 {
		add(l.T("sum.subtotal"), b.Subtotal)
	}
	add(l.T("sum.discount"), -b.Discount)
	add(l.T("sum.shipping"), b.Shipping)
	if !b.TaxIncluded {
		add(l.T("sum.tax"), b.Tax)
	}
	sums = append(sums, Sum{Label: l.T("sum.total"), Amount: l.Money(total, b.Currency), Total: true})
	if b.TaxIncluded {
		add(l.T("sum.tax_included"), b.Tax)
	}
	add(l.T("sum.refunded"), refunded)
	return sums
}

// AddressLines writes an address, which may be nil, a line at a time.
func AddressLines(l *locale.Language, to *shop.Address) (lines []string) {
	if to == nil {
		return nil
	}
	for _, line := range []string{to.Name, to.Line1, to.Line2, to.City + " " + to.Region + " " + to.PostalCode, l.Country(to.Country)} {
		if line = strings.Join(strings.Fields(line), " "); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
