package shop

import (
	"cmp"
	"slices"
	"strings"
)

// MaxZones bounds a shop's shipping zones.
const MaxZones = 250

// A Zone is some countries and the flat price of shipping to them.
type Zone struct {
	Name      string   `json:"name"`
	Countries []string `json:"countries" required:"false" doc:"ISO 3166-1 alpha-2 codes. A zone without any is the rest of the world."`
	Price     Money    `json:"price"`
	FreeFrom  *Money   `json:"free_from,omitzero" doc:"Shipping is free when the subtotal, less the discount, is at least this."`
}

func validateZones(zones []Zone) error {
	err := within("the number of shipping zones", len(zones), 0, MaxZones)
	taken := map[string]bool{}
	take := func(place string) error {
		if taken[place] {
			return Invalid("%s is in two shipping zones", place)
		}
		taken[place] = true
		return nil
	}
	for _, zone := range zones {
		err = cmp.Or(err,
			requireLine("a zone's name", zone.Name, MaxKeyBytes),
			zone.Price.validate("a zone's price"),
			validateIfSet(zone.FreeFrom, func(m Money) error { return m.validate("free_from") }),
		)
		if len(zone.Countries) == 0 {
			err = cmp.Or(err, take("the rest of the world"))
		}
		for _, country := range zone.Countries {
			err = cmp.Or(err, validateCountry(country), take(strings.ToUpper(country)))
		}
	}
	return err
}

// shipping is the price of sending goods of some value. A shop without zones ships anywhere for nothing.
func (p *Policy) shipping(to *Address, goods Money) (Money, error) {
	if len(p.ShippingZones) == 0 {
		return 0, nil
	}
	at := slices.IndexFunc(p.ShippingZones, func(z Zone) bool { return slices.ContainsFunc(z.Countries, to.isIn) })
	if at < 0 {
		at = slices.IndexFunc(p.ShippingZones, func(z Zone) bool { return len(z.Countries) == 0 })
	}
	if at < 0 {
		return 0, Invalid("the shop does not ship to %s", strings.ToUpper(to.Country))
	}
	zone := p.ShippingZones[at]
	if zone.FreeFrom != nil && goods >= *zone.FreeFrom {
		return 0, nil
	}
	return zone.Price, nil
}

func (a *Address) isIn(country string) bool { return strings.EqualFold(a.Country, country) }
