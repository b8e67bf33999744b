package sheet

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"doorbuster/internal/shop"
)

// A Catalog is the products of a file, and what is wrong with it.
type Catalog struct {
	Problems []Problem

	table    *table
	numbers  numbers
	products []*Product
	byHandle map[shop.Handle]*Product
	skuRows  map[shop.SKU]int
}

// A Product is a draft, and where in the file it came from.
type Product struct {
	Draft shop.ProductDraft

	row      int
	origins  []origin // of each variant
	pictures []picture
	faulty   bool
}

type origin struct {
	row     int
	derived bool // the row has no SKU
}

type picture struct {
	shop.Image
	position int64
}

// Read reads a catalog file whose prices are in a currency. A fault in some rows
// is among the catalog's Problems; one that spoils the whole file is returned, as a [Problem].
func Read(file io.Reader, currency shop.Currency) (*Catalog, error) {
	t, err := readTable(file)
	if err != nil {
		return nil, err
	}
	c := &Catalog{
		table: t, numbers: newNumbers(currency, sync.OnceValue(t.decimalMark)),
		byHandle: map[shop.Handle]*Product{}, skuRows: map[shop.SKU]int{},
	}
	if err := t.eachRow(func(r row) { t.format.read(c, r) }); err != nil {
		return nil, err
	}
	if len(c.products) == 0 && len(c.Problems) == 0 {
		return nil, Problem{Message: "the file has a header and no products"}
	}
	t.text = nil
	for _, p := range c.products {
		p.arrangeImages()
	}
	return c, nil
}

// Usable returns the products that have no problem in any of their rows.
func (c *Catalog) Usable() []*Product {
	return slices.DeleteFunc(slices.Clone(c.products), func(p *Product) bool { return p.faulty })
}

// Refuse records the shop's refusal of a product against the row that caused it.
func (c *Catalog) Refuse(p *Product, refusal *shop.Error) {
	at, f := row{number: p.row}, noField
	if i := slices.IndexFunc(p.Draft.Variants, func(v shop.VariantDraft) bool { return v.SKU == refusal.SKU }); i >= 0 {
		at.number, f = p.origins[i].row, skuField
		if refusal.Code == shop.CodeInvalid && p.Draft.Variants[i].Price == nil {
			f = priceField
		}
	} else if p.Draft.Title == nil {
		f = titleField
	}
	c.check(p, at, f, refusal)
}

// LacksSKUs reports whether some of the product's SKUs were made up.
func (p *Product) LacksSKUs() bool {
	return slices.ContainsFunc(p.origins, func(o origin) bool { return o.derived })
}

// AdoptSKUs gives each row without a SKU that of the shop's variant with the same
// options. Otherwise a file without that column would add a twin of every variant.
func (c *Catalog) AdoptSKUs(p *Product, existing []shop.Choice) {
	for i, from := range p.origins {
		if !from.derived {
			continue
		}
		variant := &p.Draft.Variants[i]
		var matches []shop.SKU
		for _, choice := range existing {
			if choice.SKU == variant.SKU {
				matches = nil
				break
			}
			if _, named := c.skuRows[choice.SKU]; !named && (variant.Options == nil || slices.EqualFunc(choice.Options, variant.Options, strings.EqualFold)) {
				matches = append(matches, choice.SKU)
			}
		}
		if len(matches) > 1 {
			c.check(p, row{number: from.row}, skuField, fmt.Errorf("the row could mean %q or %q; give its SKU", matches[0], matches[1]))
		} else if len(matches) == 1 {
			variant.SKU = matches[0]
		}
	}
}

// check records an error, if there is one, and reports whether there was none.
func (c *Catalog) check(p *Product, r row, f field, err error) bool {
	if err != nil {
		p.faulty = true
		c.Problems = append(c.Problems, Problem{Row: r.number, Column: c.table.column(f), Message: err.Error()})
	}
	return err == nil
}

// product returns the product that a row belongs to, or nil if the row is not worth reading.
func (c *Catalog) product(r row) *Product {
	handle := shop.Handle(r.text(handleField))
	p := c.byHandle[handle]
	if p == nil {
		p = &Product{Draft: shop.ProductDraft{Handle: handle}, row: r.number}
		c.products, c.byHandle[handle] = append(c.products, p), p
	}
	if !c.check(p, r, noField, r.misshapen()) || !c.check(p, r, handleField, handle.Validate()) {
		return nil
	}
	return p
}

// describe fills in what a field says of a product, unless an earlier row has.
func (c *Catalog) describe(p *Product, r row, f field, edit shop.ProductEdit) {
	if edit == (shop.ProductEdit{}) || !c.check(p, r, f, shop.ProductDraft{Handle: p.Draft.Handle, ProductEdit: edit}.Validate()) {
		return
	}
	d := &p.Draft
	d.Title, d.Description, d.Status = cmp.Or(d.Title, edit.Title), cmp.Or(d.Description, edit.Description), cmp.Or(d.Status, edit.Status)
	d.Category, d.Options = cmp.Or(d.Category, edit.Category), cmp.Or(d.Options, edit.Options)
}

// scientific matches what a spreadsheet makes of a long number.
var scientific = regexp.MustCompile(`^\d([.,]\d+[eE]\+?|[eE]\+)\d+$`)

func (c *Catalog) addVariant(p *Product, r row, options []string) {
	variant := shop.VariantDraft{SKU: shop.SKU(r.text(skuField)), Options: options}
	from := origin{row: r.number, derived: variant.SKU == ""}
	if from.derived {
		variant.SKU = deriveSKU(p.Draft.Handle, options)
	}
	switch first, taken := c.skuRows[variant.SKU]; {
	case !from.derived && scientific.MatchString(string(variant.SKU)):
		c.check(p, r, skuField, fmt.Errorf("a spreadsheet has rounded this SKU to %s; format the column as text and enter it again", variant.SKU))
	case taken && from.derived:
		c.check(p, r, skuField, fmt.Errorf("the row has no SKU and the same options as row %d; give it a SKU", first))
	case taken:
		c.check(p, r, skuField, fmt.Errorf("the SKU %q is also in row %d", variant.SKU, first))
	case c.check(p, r, skuField, variant.SKU.Validate()):
		c.skuRows[variant.SKU] = r.number
		c.check(p, r, optionValueField, variant.Validate())
	}

	if text := r.text(priceField); text != "" {
		price, err := c.numbers.price(text)
		c.check(p, r, priceField, err)
		variant.Price = &price
	}
	if text := r.text(quantityField); text != "" {
		quantity, err := c.numbers.count(text)
		c.check(p, r, quantityField, err)
		variant.Stock = &quantity
	}
	p.Draft.Variants, p.origins = append(p.Draft.Variants, variant), append(p.origins, from)
}

// deriveSKU names a variant the same way in every file. Handles are joined with
// hyphens, so underscores keep "shirt" in blue apart from "shirt-blue".
func deriveSKU(handle shop.Handle, options []string) shop.SKU {
	sku := string(handle)
	for _, option := range options {
		sku += "_" + strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(option), "/", " ")), "-")
	}
	return shop.SKU(sku)
}

func (c *Catalog) addImages(p *Product, r row) {
	for _, f := range []field{imageField, variantImageField} {
		next := picture{Image: shop.Image{URL: r.text(f)}, position: math.MaxInt64}
		if next.URL == "" {
			continue
		}
		if f == imageField {
			next.Alt, next.position = strings.Join(strings.Fields(r.text(imageAltField)), " "), shop.MaxStock
			if text := r.text(imagePositionField); text != "" {
				var err error
				next.position, err = c.numbers.count(text)
				c.check(p, r, imagePositionField, err)
			}
		}
		if c.check(p, r, f, next.Validate()) {
			p.pictures = append(p.pictures, next)
		}
	}
}

// arrangeImages lists each image once: by position, then those without one, then the variants' own.
func (p *Product) arrangeImages() {
	slices.SortStableFunc(p.pictures, func(a, b picture) int { return cmp.Compare(a.position, b.position) })
	var images []shop.Image
	seen := map[string]bool{}
	for _, next := range p.pictures {
		if !seen[next.URL] {
			images, seen[next.URL] = append(images, next.Image), true
		}
	}
	if p.pictures = nil; images != nil {
		p.Draft.Images = &images
	}
}
