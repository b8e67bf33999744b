package sheet

import (
	"maps"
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
	summaryField
	typeField
	categoryField
	statusField
	publishedField
	skuField
	priceField
	salePriceField
	currencyField
	quantityField
	exportedStockField
	exportedReceivedField
	imageField
	imagePositionField
	imageAltField
	variantImageField
	idField
	parentField
	customsField
	originField
	locationField
	onHandField
	newOnHandField
	committedField
	unavailableField

	// Each of these is the first of a run, one for each option.
	optionNameField
	optionValueField = optionNameField + shop.MaxOptions
)

// columns are fields by header, in lower case, letters and digits only.
type columns map[string]field

func (c columns) with(more columns) columns {
	maps.Copy(c, more)
	return c
}

// A format is one kind of catalog file.
type format struct {
	name    string
	columns columns
	keys    []field // a header has one of these, and at least one other field
	read    func(*Catalog) error

	bySKU     bool // rows name no handle that the shop need have, so their SKUs say which product is meant
	stockOnly bool // options only tell variants apart, and are not to be changed
}

func (f *format) fieldOf(header string) (field, bool) {
	found, known := f.columns[plain(header)]
	return found, known
}

// usualColumns are understood in every format that describes products. They include those of our own export.
func usualColumns() columns {
	return columns{
		"title": titleField, "description": descriptionField, "category": categoryField, "status": statusField,
		"sku": skuField, "variantsku": skuField,
		"price": priceField, "variantprice": priceField, "currency": currencyField,
		"stock": quantityField, "quantity": quantityField, "qty": quantityField,
		"variantinventoryqty": quantityField, "inventoryquantity": quantityField,
		plain(exportedStockHeader): exportedStockField, plain(exportedReceivedHeader): exportedReceivedField,
		"imageurl": imageField, "imagealttext": imageAltField,
	}
}

// formatOf returns the format that has this header, or nil if it is no header.
func formatOf(header []string) (*format, error) {
	has := func(names ...string) bool {
		return slices.ContainsFunc(header, func(cell string) bool { return slices.Contains(names, plain(cell)) })
	}
	var candidate *format
	switch handles := has("handle", "urlhandle"); {
	case has("order") && has("sku") && has("email", "movedat"):
		return nil, Problem{Message: "this is an export of orders or stock movements; only products and stock can be imported"}
	case handles && !has("variantprice", "price") &&
		(has("coo", "hscode") || has("location") && has("available", "availablenoteditable", "onhand", "onhandcurrent", "onhandnew")):
		candidate = shopifyInventory()
	case handles:
		candidate = shopifyProducts()
	case has("regularprice") || has("type") && has("parent"):
		candidate = wooCommerce()
	default:
		candidate = plainSheet()
	}
	var fields []field
	for _, name := range header {
		if f, known := candidate.fieldOf(name); known {
			fields = append(fields, f)
		}
	}
	if len(fields) > 1 && slices.ContainsFunc(fields, func(f field) bool { return slices.Contains(candidate.keys, f) }) {
		return candidate, nil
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
