package sheet

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// plainSheet is a list that somebody typed: a row for each variant, and no handles.
func plainSheet() *format {
	return &format{
		name: "plain sheet", keys: []field{skuField, titleField}, read: readPlainSheet, bySKU: true,
		columns: usualColumns().with(columns{
			"name": titleField, "productname": titleField, "producttitle": titleField,
			"unitprice": priceField, "image": imageField,
			"available": quantityField, "inventory": quantityField, "onhand": quantityField, "stockquantity": quantityField,
		}),
	}
}

func readPlainSheet(c *Catalog) error {
	// Nobody prescribes these headers, so a misspelt one must not pass in silence.
	for _, name := range c.table.header {
		if _, known := c.table.format.fieldOf(name); !known && trim(name) != "" && len(c.notes) < maxNotes {
			c.note("The column %.60q is not one that an import reads", trim(name))
		}
	}
	return c.table.eachRow(func(r row) {
		p := c.newProduct(r, slug(cmp.Or(r.text(titleField), r.text(skuField))))
		switch {
		case !c.check(p, r, noField, r.misshapen()):
		case r.text(skuField) == "" && r.text(titleField) == "":
			c.check(p, r, skuField, errors.New("the row has neither a SKU nor a title"))
		case r.text(skuField) == "" && slices.Contains([]string{"total", "totals", "subtotal", "grand total", "sum"}, strings.ToLower(r.text(titleField))):
			c.check(p, r, titleField, errors.New("the row looks like a total; remove it, or give it a SKU"))
		default:
			c.readProductRow(p, r)
		}
	})
}
