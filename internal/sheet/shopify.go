package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"doorbuster/internal/shop"
)

// shopifyProducts is Shopify's product file, under its old and its new headers.
func shopifyProducts() *format {
	columns := map[string]field{
		"handle": handleField, "urlhandle": handleField,
		"title":    titleField,
		"bodyhtml": descriptionField, "description": descriptionField,
		"type":            typeField,
		"productcategory": categoryField,
		"status":          statusField,
		"published":       publishedField, "publishedononlinestore": publishedField,
		"variantsku": skuField, "sku": skuField,
		"variantprice": priceField, "price": priceField,
		"variantinventoryqty": quantityField, "inventoryquantity": quantityField,
		"imagesrc": imageField, "productimageurl": imageField,
		"imageposition": imagePositionField,
		"imagealttext":  imageAltField,
		"variantimage":  variantImageField, "variantimageurl": variantImageField,
	}
	for i := range field(shop.MaxOptions) {
		columns[fmt.Sprintf("option%dname", i+1)] = optionNameField + i
		columns[fmt.Sprintf("option%dvalue", i+1)] = optionValueField + i
	}
	return &format{columns: columns, key: handleField, read: readShopifyRow}
}

// readShopifyRow adds a row to the product that has its handle. Shopify describes
// a product on its first row, but sorting a sheet moves that, so any row may.
func readShopifyRow(c *Catalog, r row) {
	p := c.product(r)
	if p == nil {
		return
	}
	if title := r.text(titleField); p.Draft.Title != nil && title != "" && title != *p.Draft.Title {
		c.check(p, r, titleField, fmt.Errorf("the handle %q already has the title %.60q; give this product a handle of its own", p.Draft.Handle, *p.Draft.Title))
	}
	category := typeField
	if r.text(category) == "" {
		category = categoryField
	}
	c.describe(p, r, titleField, shop.ProductEdit{Title: unlessBlank(r.text(titleField))})
	c.describe(p, r, descriptionField, shop.ProductEdit{Description: unlessBlank(r.text(descriptionField))})
	c.describe(p, r, category, shop.ProductEdit{Category: unlessBlank(r.text(category))})
	c.describe(p, r, statusField, shop.ProductEdit{Status: shopifyStatus(c, p, r)})

	names, values := shopifyOptions(c, p, r, optionNameField), shopifyOptions(c, p, r, optionValueField)
	if len(values) == 1 && strings.EqualFold(values[0], "Default Title") {
		names, values = []string{}, []string{}
	}
	if names != nil {
		c.describe(p, r, optionNameField, shop.ProductEdit{Options: &names})
	}
	c.addImages(p, r)
	if values != nil || cmp.Or(r.text(skuField), r.text(priceField), r.text(quantityField)) != "" {
		c.addVariant(p, r, values)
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

// shopifyOptions returns a row's option names or values, or nil if it has none.
func shopifyOptions(c *Catalog, p *Product, r row, first field) (options []string) {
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
