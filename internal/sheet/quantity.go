package sheet

import (
	"errors"
	"strings"

	"doorbuster/internal/shop"
)

// count reads a number of units, or returns nil if the cell is blank.
func (c *Catalog) count(p *Product, r row, f field) *int64 {
	if r.text(f) == "" {
		return nil
	}
	count, err := c.numbers.count(r.text(f))
	c.check(p, r, f, err)
	return &count
}

// balance is count for another shop's books, in which selling too many leaves less than none.
func (c *Catalog) balance(p *Product, r row, f field) *int64 {
	if text, negative := strings.CutPrefix(wooText(r, f), "-"); negative {
		if count, err := c.numbers.count(text); err == nil {
			return new(-count)
		}
	}
	return c.count(p, r, f)
}

func (c *Catalog) notNegative(count *int64) *int64 {
	if count != nil && *count < 0 {
		c.countNote("Negative quantities, which are read as 0")
		return new(int64(0))
	}
	return count
}

// exported returns the counts that our own export saw, if the row came from one.
func (c *Catalog) exported(p *Product, r row) *shop.ExportedStock {
	available, received := c.count(p, r, exportedStockField), c.count(p, r, exportedReceivedField)
	if available != nil && received != nil {
		return &shop.ExportedStock{Available: *available, Received: *received}
	}
	if available != nil || received != nil {
		c.check(p, r, quantityField, errors.New(`the row has only one of the two "at export" cells; keep both, or neither`))
	}
	return nil
}

// Exported returns, for each variant, the counts that its row was exported with, or nil.
func (p *Product) Exported(variant int) *shop.ExportedStock { return p.origins[variant].exported }
