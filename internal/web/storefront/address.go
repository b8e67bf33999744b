package storefront

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"golang.org/x/text/language"

	"doorbuster/internal/locale"
	"doorbuster/internal/postal"
	"doorbuster/internal/shop"
)

const addressFieldsPath = "/address-fields"

func addressOf(form url.Values) shop.Address {
	field := func(name string) string { return textOf(form, name) }
	a := shop.Address{
		Name: field("name"), Line1: field("line1"), Line2: field("line2"), District: field("district"), City: field("city"),
		Region: field("region"), PostalCode: field("postal_code"), Country: field("country"), Phone: field("phone"),
	}
	// Without JavaScript, the list of regions can still be that of the country chosen before.
	if shown := field("fields_for"); shown != "" && shown != a.Country {
		a.Region = ""
	}
	return a
}

// An addressForm asks for what a country needs of a parcel's address. If nothing is shipped, it asks only what tax depends on.
type addressForm struct {
	shop.Address
	ships bool
}

// An addressField is an input, or a list to pick from if it has choices.
type addressField struct {
	input
	choices []locale.Place
}

var autocompleteOf = map[postal.Field]string{
	postal.District: "address-level3", postal.City: "address-level2", postal.Region: "address-level1", postal.PostalCode: "postal-code",
}

// localFields are those that differ between countries, in the order that the country writes them.
func (p page) localFields(form addressForm) (fields []addressField) {
	country, priced := postal.In(form.Country), p.PricedRegions(form.Country)
	order := []postal.Field{postal.District, postal.City, postal.Region, postal.PostalCode}
	// As unsigned numbers, the positions of unused fields come last.
	slices.SortStableFunc(order, func(a, b postal.Field) int { return cmp.Compare(uint(country.Position(a)), uint(country.Position(b))) })
	if order[0] == postal.PostalCode && !country.Requires(postal.PostalCode) {
		order = append(order[1:], postal.PostalCode) // a form does not begin with what may be left out
	}
	for _, name := range order {
		f := addressField{input: input{
			name: string(name), label: p.Label(shop.Field(name), form.Country), value: form.Part(name),
			autocomplete: autocompleteOf[name], required: country.Requires(name),
		}}
		asked := form.ships && (country.Uses(name) || f.value != "" || form.Country == "" && name != postal.District)
		if name == postal.Region {
			asked, f.required, f.choices = asked || priced != nil, f.required || priced != nil, p.regions(country, priced)
			if region := country.Region(f.value); region != nil {
				f.value = region.Code
			}
		}
		// Until there is a country, nobody can tell what is optional.
		if f.undecided = form.Country == "" && !f.required; asked {
			fields = append(fields, f)
		}
	}
	return fields
}

// regions are the country's, and any other that the shop has a tax rate or a zone for.
func (p page) regions(country *postal.Country, priced []string) []locale.Place {
	regions := slices.Clip(p.Regions(country))
	for _, code := range priced {
		if other := (locale.Place{Code: code, Name: code}); country.Region(code) == nil && !slices.Contains(regions, other) {
			regions = append(regions, other)
		}
	}
	return regions
}

// addressFields answers a page whose country was changed. It knows nothing of the shopper: the page keeps what was typed.
func (v *visit) addressFields() error {
	query := v.r.URL.Query()
	form := addressForm{ships: query.Get("ships") != "false"}
	if code := strings.ToUpper(query.Get("country")); postal.In(code).Code == code {
		form.Country = code
	}
	return v.showShared(form, func() templ.Component { return countryFields(v.page, form) })
}

// countries are those that the shop ships to, or all if nothing is shipped.
func (p page) countries(ships bool) []locale.Place {
	if !ships || len(p.ShippingZones) == 0 {
		return p.Countries()
	}
	return slices.DeleteFunc(slices.Clone(p.Countries()), func(c locale.Place) bool { return !p.ShipsTo(c.Code) })
}

// likelyCountry is the shop's only destination, or the one that the browser's language names, or empty.
func (v *visit) likelyCountry() string {
	destinations := v.destinations()
	if len(destinations) == 1 {
		return destinations[0]
	}
	first, _, _ := strings.Cut(v.r.Header.Get("Accept-Language"), ",")
	if region, confidence := language.Make(first).Region(); confidence == language.Exact && slices.Contains(destinations, region.String()) {
		return region.String()
	}
	return ""
}

func destinationsOf(profile *shop.Profile) []string {
	return slices.DeleteFunc(slices.Collect(postal.Codes()), func(code string) bool { return !profile.ShipsTo(code) })
}

func (p page) addressTitle(ships bool) string {
	if ships {
		return p.T("field.address")
	}
	return p.T("field.billing")
}
