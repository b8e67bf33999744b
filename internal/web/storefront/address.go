package storefront

import (
	"slices"
	"strings"

	"golang.org/x/text/language"

	"doorbuster/internal/locale"
	"doorbuster/internal/shop"
)

func (v *visit) address() shop.Address {
	return shop.Address{
		Name: v.field("name"), Line1: v.field("line1"), Line2: v.field("line2"), City: v.field("city"),
		Region: v.field("region"), PostalCode: v.field("postal_code"), Country: v.field("country"), Phone: v.field("phone"),
	}
}

// blank reports whether nothing was typed. The country is picked from a list, and may have been picked for the shopper.
func blank(a shop.Address) bool { return a == shop.Address{Country: a.Country} }

// deliverable reports whether an address has what every parcel needs.
func deliverable(a shop.Address) bool {
	return a.Name != "" && a.Line1 != "" && a.City != "" && a.Country != ""
}

// destinations are the countries that the shop ships to.
func (p page) destinations() []locale.Country {
	var codes []string
	for _, zone := range p.ShippingZones {
		if len(zone.Countries) == 0 {
			return p.Countries()
		}
		for _, code := range zone.Countries {
			codes = append(codes, strings.ToUpper(code))
		}
	}
	if codes == nil {
		return p.Countries()
	}
	return slices.DeleteFunc(slices.Clone(p.Countries()), func(c locale.Country) bool { return !slices.Contains(codes, c.Code) })
}

// likelyCountry is the shop's only destination, or the one that the browser's language names, or empty.
func (v *visit) likelyCountry() string {
	destinations := v.destinations()
	if len(destinations) == 1 {
		return destinations[0].Code
	}
	first, _, _ := strings.Cut(v.r.Header.Get("Accept-Language"), ",")
	region, confidence := language.Make(first).Region()
	if confidence == language.Exact && slices.ContainsFunc(destinations, func(c locale.Country) bool { return c.Code == region.String() }) {
		return region.String()
	}
	return ""
}
