package sheet

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"time"

	"doorbuster/internal/shop"
)

// These columns let an import tell an edited quantity from an old one.
const (
	exportedStockHeader    = "Stock at export (do not edit)"
	exportedReceivedHeader = "Received at export (do not edit)"
)

// A Writer writes one export as CSV. No cell of it is a formula.
type Writer struct {
	buffer   *bufio.Writer
	out      *csv.Writer
	currency shop.Currency
	zone     *time.Location
	cells    []string
}

// NewWriter returns a Writer that shows times in a zone. Excel needs the byte order mark to read UTF-8.
func NewWriter(out io.Writer, currency shop.Currency, zone *time.Location, byteOrderMark bool) *Writer {
	buffer := bufio.NewWriterSize(out, 64<<10)
	if byteOrderMark {
		_, _ = buffer.WriteRune('\ufeff') // the buffer is empty
	}
	return &Writer{buffer: buffer, out: csv.NewWriter(buffer), currency: currency, zone: zone}
}

// Flush sends on what has been written, and returns the first error of any write.
func (w *Writer) Flush() error {
	w.out.Flush()
	return w.buffer.Flush()
}

func (w *Writer) add(cells ...string) { w.cells = append(w.cells, cells...) }

func (w *Writer) endRow() {
	_ = w.out.Write(w.cells) // the buffer keeps the error for Flush
	w.cells = w.cells[:0]
}

// ProductHeader starts an export of products, which [Read] takes back.
func (w *Writer) ProductHeader() {
	w.add("Handle", "Title", "SKU", "Price", "Currency", "Stock", exportedStockHeader, exportedReceivedHeader,
		"Status", "Category", "Description", "Image URL", "Image position", "Image alt text")
	for i := range shop.MaxOptions {
		w.add(fmt.Sprintf("Option%d name", i+1), fmt.Sprintf("Option%d value", i+1))
	}
	w.endRow()
}

// Product writes a row for each variant, and further rows if the product has more images than that.
func (w *Writer) Product(p *shop.Product, variants map[shop.SKU]*shop.Variant) {
	for i := range max(len(p.Choices), len(p.Images)) {
		if w.add(inert(string(p.Handle)), ""); i == 0 {
			w.cells[1] = inert(p.Title)
		}
		var names, values []string
		if i < len(p.Choices) {
			v := variants[p.Choices[i].SKU]
			w.add(inertSKU(string(v.SKU)), w.currency.Decimal(v.Price), string(w.currency), whole(v.Available), whole(v.Available), whole(v.Received))
			names, values = p.Options, p.Choices[i].Options
		} else {
			w.add("", "", "", "", "", "")
		}
		if i == 0 {
			w.add(string(p.Status), inert(p.Category), inert(p.Description))
		} else {
			w.add("", "", "")
		}
		if i < len(p.Images) {
			w.add(inert(p.Images[i].URL), strconv.Itoa(i+1), inert(p.Images[i].Alt))
		} else {
			w.add("", "", "")
		}
		for option := range shop.MaxOptions {
			w.add(inert(nth(names, option)), inert(nth(values, option)))
		}
		w.endRow()
	}
}

// OrderHeader starts an export of orders.
func (w *Writer) OrderHeader() {
	w.add("Order", "Created at", "Status", "Email", "Payment", "Reference", "Shopper", "Coupon", "Currency",
		"Name", "Address 1", "Address 2", "City", "Region", "Postal code", "Country", "Phone",
		"SKU", "Title", "Quantity", "Price", "Line total", "Sale",
		"Subtotal", "Discount", "Shipping", "Tax", "Total", "Refunded")
	w.endRow()
}

// Order writes a row for each line. The order's own amounts are on the first alone, so that their columns can be summed.
func (w *Writer) Order(o *shop.Order) {
	to := o.Address
	if to == nil {
		to = &shop.Address{}
	}
	for i, line := range o.Items {
		w.add(o.ID.String(), w.time(o.CreatedAt))
		for _, text := range [...]string{
			string(o.Status), o.Email, string(o.Payment), o.Reference, string(o.Shopper), string(o.Coupon), string(o.Currency),
			to.Name, to.Line1, to.Line2, to.City, to.Region, to.PostalCode, to.Country, to.Phone, string(line.SKU), line.Title,
		} {
			w.add(inertAnywhere(text))
		}
		w.add(whole(line.Quantity), o.Currency.Decimal(line.Price), o.Currency.Decimal(line.Total), idOrBlank(line.Sale))
		for _, sum := range [...]shop.Money{o.Subtotal, o.Discount, o.Shipping, o.Tax, o.Total, o.Refunded} {
			if i == 0 {
				w.add(o.Currency.Decimal(sum))
			} else {
				w.add("")
			}
		}
		w.endRow()
	}
}

// MovementHeader starts an export of stock movements.
func (w *Writer) MovementHeader() {
	w.add("SKU", "Number", "Moved at", "Quantity", "From", "To", "Order")
	w.endRow()
}

// Movement writes one line of the stock log.
func (w *Writer) Movement(m shop.Movement) {
	places := [...]string{shop.Outside: "outside", shop.Available: "available", shop.Held: "held", shop.Sold: "sold"}
	w.add(inertAnywhere(string(m.SKU)), whole(m.Number), w.time(m.At), whole(m.Quantity), nth(places[:], int(m.From)), nth(places[:], int(m.To)), idOrBlank(m.Order))
	w.endRow()
}

func (w *Writer) time(at time.Time) string { return at.In(w.zone).Format(time.RFC3339) }

func whole(n int64) string { return strconv.FormatInt(n, 10) }

func idOrBlank(id shop.ID) string {
	if id == 0 {
		return ""
	}
	return id.String()
}

func nth(texts []string, i int) string {
	if i < 0 || i >= len(texts) {
		return ""
	}
	return texts[i]
}
