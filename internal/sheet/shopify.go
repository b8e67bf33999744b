package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"doorbuster/internal/shop"
)

// shopifyProducts is Shopify's product file, under its old and its new headers. Our own export is laid out alike.
func shopifyProducts() *format {
	return &format{
		name: "products by handle", keys: []field{handleField}, read: readShopifyProducts,
		columns: usualColumns().with(optionColumns("option%dname", "option%dvalue")).with(columns{
			"handle": handleField, "urlhandle": handleField, "bodyhtml": descriptionField,
			"type": typeField, "productcategory": categoryField,
			"published": publishedField, "publishedononlinestore": publishedField,
			"imagesrc": imageField, "productimageurl": imageField, "imageposition": imagePositionField,
			"variantimage": variantImageField, "variantimageurl": variantImageField,
		}),
	}
}

func optionColumns(name, value string) columns {
	found := columns{}
	for i := range field(shop.MaxOptions) {
		found[fmt.Sprintf(name, i+1)], found[fmt.Sprintf(value, i+1)] = optionNameField+i, optionValueField+i
	}
	return found
}

func readShopifyProducts(c *Catalog) error {
	byHandle := map[shop.Handle]*Product{}
	return c.table.eachRow(func(r row) {
		p := byHandle[r.handle()]
		if p == nil {
			p = c.newProduct(r, r.handle())
			byHandle[r.handle()] = p
		}
		if c.check(p, r, noField, r.misshapen()) && c.check(p, r, handleField, p.Draft.Handle.Validate()) {
			c.readProductRow(p, r)
		}
	})
}

// readProductRow adds a row to its product. Shopify describes a product on its
// first row, but sorting a sheet moves that, so any row may.
func (c *Catalog) readProductRow(p *Product, r row) {
	if title := r.text(titleField); p.Draft.Title != nil && title != "" && title != *p.Draft.Title {
		c.check(p, r, titleField, fmt.Errorf("the handle %q already has the title %.60q; give its rows one title, or this product a handle of its own", p.Draft.Handle, *p.Draft.Title))
	}
	category := typeField
	if r.text(category) == "" {
		category = categoryField
	}
	c.describe(p, r, titleField, shop.ProductEdit{Title: unlessBlank(r.text(titleField))})
	c.describe(p, r, descriptionField, shop.ProductEdit{Description: unlessBlank(r.text(descriptionField))})
	c.describe(p, r, category, shop.ProductEdit{Category: unlessBlank(r.text(category))})
	c.describe(p, r, statusField, shop.ProductEdit{Status: shopifyStatus(c, p, r)})

	names, values := c.shopifyOptions(p, r)
	if names != nil {
		c.describe(p, r, optionNameField, shop.ProductEdit{Options: &names})
	}
	c.addImages(p, r)
	if values != nil || cmp.Or(r.text(skuField), r.text(priceField), r.text(quantityField)) != "" {
		c.addVariant(p, r, values, c.count(p, r, quantityField))
	}
}

// shopifyStatus keeps off sale whatever Shopify did not show to everybody.
func shopifyStatus(c *Catalog, p *Product, r row) *shop.ProductStatus {
	status := shop.ProductStatus(strings.ToLower(r.text(statusField)))
	switch published := strings.ToLower(r.text(publishedField)); {
	case published == "":
	case slices.Contains([]string{"true", "yes", "y", "1", "wahr", "vrai", "verdadero"}, published):
		status = cmp.Or(status, shop.Active)
	case !slices.Contains([]string{"false", "no", "n", "0", "falsch", "faux", "falso"}, published):
		c.check(p, r, publishedField, fmt.Errorf("%.40q is not TRUE or FALSE", r.text(publishedField)))
	case status == "" || status == shop.Active:
		status = shop.Draft
	}
	if status == "unlisted" {
		status = shop.Draft
	}
	return unlessBlank(status)
}

func (c *Catalog) shopifyOptions(p *Product, r row) (names, values []string) {
	names, values = c.optionCells(p, r, optionNameField), c.optionCells(p, r, optionValueField)
	if len(values) == 1 && strings.EqualFold(values[0], "Default Title") {
		return []string{}, []string{}
	}
	return names, values
}

// optionCells returns a row's option names or values, or nil if it has none.
func (c *Catalog) optionCells(p *Product, r row, first field) (options []string) {
	for i := range shop.MaxOptions {
		option := r.text(first + field(i))
		if option == "" {
			continue
		}
		if len(options) < i {
			c.check(p, r, first+field(len(options)), errors.New("an option is blank, and a later one is not"))
			break
		}
		options = append(options, option)
	}
	return options
}

func unlessBlank[S ~string](text S) *S {
	if text == "" {
		return nil
	}
	return new(text)
}
