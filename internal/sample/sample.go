// Package sample owns the demo's shop: a few art prints, whose pictures it draws itself.
package sample

import (
	"math"
	"slices"
	"strings"
	"time"

	"doorbuster/internal/shop"
)

// Settings are the shop's, as a JSON object.
const Settings = `{
	"brand": {"name": "Halftone", "color": "#c2410c", "tagline": "Screen prints in small runs. When an edition is gone, it is gone."},
	"shipping_zones": [
		{"name": "Home", "countries": ["US"], "price": 600, "free_from": 10000},
		{"name": "Everywhere else", "price": 1400}
	],
	"tax_rates": [{"country": "DE", "percent": 19}, {"country": "GB", "percent": 20}],
	"payments": {"methods": ["test"]}
}`

// Coupon takes a tenth off.
const Coupon shop.CouponCode = "WELCOME10"

// Legal returns text for the shop's legal pages.
func Legal() shop.Legal {
	return shop.Legal{
		Terms:   "This is a sample shop. Nothing is sold, charged or shipped.\n\n# Your own terms\nA real shop writes its terms in the console, and they appear here.",
		Privacy: "What you type stays in a scratch database, which is deleted when the demo ends.\n\n# Cookies\nOne remembers your cart and your place in a queue, one your language, and one what you have typed at checkout.",
		Contact: "Nobody runs this sample shop.\n\n# Imprint\nA real shop gives its name, address, email, phone, and register and tax numbers here.",
	}
}

// A Print is a product whose pictures have yet to be drawn.
type Print struct {
	title, category, about string
	art                    artwork
	wall                   color
	price                  shop.Money
	stock                  [2]int64 // of each size
}

// Prints returns the catalog. The first is the one in the sale.
func Prints() []Print {
	return []Print{
		{"First Light", "Editions", "Five inks, one sunrise. Printed once and numbered.", sunrise, hex(0xefdccb), 8000, [2]int64{150, 50}},
		{"Dunes", "Landscapes", "Late afternoon, a long way from water.", hills(paper, red, gold, hex(0x8c2f16), math.Sin), hex(0xebe4d8), 4500, [2]int64{60, 25}},
		{"High Pass", "Landscapes", "Five ridges, each a little nearer.", hills(hex(0xdfe9e4), orange, sage, navy, zigzag), hex(0xdde3df), 4500, [2]int64{40, 0}},
		{"Spring Tide", "Landscapes", "The sea, as a pattern.", tide, hex(0xdbe2e8), 4800, [2]int64{5, 2}},
		{"Quarters", "Geometry", "Twelve squares and a compass.", tiles, hex(0xe8e5e0), 5200, [2]int64{80, 30}},
		{"Arcade", "Geometry", "A doorway in five colours.", arches, hex(0xdfe5d8), 4200, [2]int64{70, 35}},
		{"Phases", "Night sky", "A month of moons.", moons, hex(0xeadfd8), 4800, [2]int64{45, 20}},
		{"Orbits", "Night sky", "Four planets, not to scale.", orbits, hex(0xe9e2cf), 5200, [2]int64{0, 0}},
	}
}

// Pictures draws the print as JPEG files.
func (p Print) Pictures() (files [][]byte, err error) {
	scenes := []artwork{framed(p.art, p.wall)}
	if p.category == "Editions" {
		scenes = append(scenes, closeUp(p.art))
	}
	for _, scene := range scenes {
		file, err := photograph(scene)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// Draft describes the print as a product with the pictures at some URLs.
func (p Print) Draft(pictures ...string) shop.ProductDraft {
	handle := strings.ReplaceAll(strings.ToLower(p.title), " ", "-")
	description := "<p>" + p.about + "</p><ul><li>Screen print on 300 g cotton paper</li><li>Ships flat, without the frame</li></ul>"
	var images []shop.Image
	for _, address := range pictures {
		images = append(images, shop.Image{URL: address, Alt: "The print " + p.title})
	}
	draft := shop.ProductDraft{Handle: shop.Handle(handle), ProductEdit: shop.ProductEdit{
		Title: &p.title, Category: &p.category, Description: &description, Options: &[]string{"Size"}, Images: &images,
	}}
	for i, size := range []string{"A3", "A2"} {
		draft.Variants = append(draft.Variants, shop.VariantDraft{
			SKU: shop.SKU(handle + "-" + strings.ToLower(size)), Options: []string{size}, Price: new(p.price + shop.Money(i)*2000), Stock: &p.stock[i],
		})
	}
	return draft
}

// Sale returns a drop of the first print that has just begun.
func Sale(now time.Time) shop.SaleDraft {
	sale := shop.SaleDraft{Name: "First Light, a numbered edition", SaleRules: shop.SaleRules{
		StartsAt: now.Truncate(time.Minute), EndsAt: now.Truncate(time.Hour).Add(12 * time.Hour), WaitingRoom: &shop.WaitingRoom{AdmitPerSecond: 40},
	}}
	sale.LimitPerProduct = new(int64(2))
	for _, variant := range Prints()[0].Draft().Variants {
		sale.Items = append(sale.Items, shop.SaleItem{SKU: variant.SKU, ItemTerms: shop.ItemTerms{Price: new(*variant.Price * 3 / 4)}})
	}
	return sale
}

// Draw returns a draw of another print, which takes entries for an hour.
func Draw(now time.Time) shop.SaleDraft {
	// The home page and Live show the sale that ends first, which must be the one with the queue.
	start := Sale(now).StartsAt
	sale := shop.SaleDraft{Name: "Phases, by draw", SaleRules: shop.SaleRules{
		StartsAt: start, EndsAt: start.Add(24 * time.Hour), Draw: &shop.DrawRules{At: start.Add(time.Hour), PaySeconds: 30 * 60},
	}}
	sale.LimitPerProduct = new(int64(1))
	prints := Prints()
	for _, variant := range prints[slices.IndexFunc(prints, func(p Print) bool { return p.title == "Phases" })].Draft().Variants {
		sale.Items = append(sale.Items, shop.SaleItem{SKU: variant.SKU})
	}
	return sale
}
