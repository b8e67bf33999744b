package shop

import (
	"cmp"
	"strings"
)

// MaxTaxRates bounds a shop's tax rates.
const MaxTaxRates = 1000

// A TaxRate applies to orders that are sent to a country, or to one region of it.
type TaxRate struct {
	Country        string  `json:"country" example:"US"`
	Region         string  `json:"region,omitzero" doc:"An ISO 3166-2 code such as CA. A region's rate replaces its country's."`
	Percent        Percent `json:"percent" example:"7.25"`
	ShippingExempt bool    `json:"shipping_exempt,omitzero" doc:"Shipping is not taxed."`
}

func validateTaxRates(rates []TaxRate) error {
	err := within("the number of tax rates", len(rates), 0, MaxTaxRates)
	taken := map[string]bool{}
	for _, rate := range rates {
		err = cmp.Or(err, validateCountry(rate.Country), rate.Percent.validate("a tax rate's percent"))
		region, ok := regionCode(rate.Country, rate.Region)
		place := strings.TrimSuffix(strings.ToUpper(rate.Country)+"-"+region, "-")
		switch {
		case !ok && rate.Region != "":
			err = cmp.Or(err, Invalid("a tax rate's region must be a code such as CA, not %.40q", rate.Region))
		case taken[place]:
			err = cmp.Or(err, Invalid("%s has two tax rates", place))
		}
		taken[place] = true
	}
	return err
}

// regionCode reads a region that is written CA, ca or US-CA.
func regionCode(country, region string) (code string, ok bool) {
	code = strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(region)), strings.ToUpper(country)+"-")
	return code, len(code) >= 1 && len(code) <= 3 && strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") == ""
}

// taxRate is the rate at an address, which is zero if the shop has set none.
func (p *Policy) taxRate(to *Address) (found TaxRate, err error) {
	region, ok := regionCode(to.Country, to.Region)
	for _, rate := range p.TaxRates {
		if !to.isIn(rate.Country) {
			continue
		}
		switch code, _ := regionCode(rate.Country, rate.Region); {
		case code == "":
			found = rate
		case !ok:
			// "California" would match no rate, and the order would be taxed wrongly.
			return TaxRate{}, Invalid("tax in %s depends on the region: give address region as a code such as %s, not %.40q", rate.Country, code, to.Region)
		case code == region:
			return rate, nil
		}
	}
	return found, nil
}
