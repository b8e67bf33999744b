package locale

import (
	"strings"

	"doorbuster/internal/shop"
)

// A Sum is one line under some items, in a mail or on a page.
type Sum struct {
	Label, Amount string
	Total         bool
}

// Sums explains a total, leaving out what is zero.
func (l *Language) Sums(b shop.Breakdown, total, refunded shop.Money) (sums []Sum) {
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
func (l *Language) AddressLines(to *shop.Address) (lines []string) {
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
