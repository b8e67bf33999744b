package sheet

import (
	"slices"
	"strings"
	"unicode"

	"doorbuster/internal/shop"
)

// A field is what a column holds, whatever a format calls it.
type field int

const (
	noField field = iota
	handleField
	titleField
	descriptionField
	typeField
	categoryField
	statusField
	publishedField
	skuField
	priceField
	quantityField
	imageField
	imagePositionField
	imageAltField
	variantImageField

	// Each of these is the first of a run, one for each option.
	optionNameField
	optionValueField = optionNameField + shop.MaxOptions
)

// A format is one kind of catalog file.
type format struct {
	columns map[string]field // by header, in lower case, letters and digits only
	key     field            // a header has this and at least one other
	read    func(*Catalog, row)
}

func (f *format) fieldOf(header string) (field, bool) {
	found, known := f.columns[plain(header)]
	return found, known
}

// formatOf returns the format that has this header, or nil if it is no header.
func formatOf(header []string) (*format, error) {
	has := func(name string) bool {
		return slices.ContainsFunc(header, func(cell string) bool { return plain(cell) == name })
	}
	switch {
	case has("regularprice") && !has("handle") && !has("urlhandle"):
		return nil, Problem{Message: "this is not a Shopify product file: it looks like a WooCommerce export, which cannot be imported"}
	case has("handle") && (has("coo") || has("location")) && !has("variantprice") && !has("price"):
		return nil, Problem{Message: "this is not a Shopify product file: it looks like an inventory export; export from Products instead"}
	}
	for _, candidate := range []*format{shopifyProducts()} {
		var fields []field
		for _, name := range header {
			if f, known := candidate.fieldOf(name); known {
				fields = append(fields, f)
			}
		}
		if len(fields) > 1 && slices.Contains(fields, candidate.key) {
			return candidate, nil
		}
	}
	return nil, nil
}

// plain drops the case, spaces and punctuation that people vary.
func plain(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, header)
}
