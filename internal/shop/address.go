package shop

import (
	"cmp"

	"golang.org/x/text/language"
)

// An Address is where an order is shipped.
type Address struct {
	Name       string `json:"name,omitzero"`
	Line1      string `json:"line1,omitzero"`
	Line2      string `json:"line2,omitzero"`
	City       string `json:"city,omitzero"`
	Region     string `json:"region,omitzero" doc:"State or province, such as CA."`
	PostalCode string `json:"postal_code,omitzero"`
	Country    string `json:"country" doc:"ISO 3166-1 alpha-2 code." example:"US"`
	Phone      string `json:"phone,omitzero"`
}

func (a Address) validate() error {
	return cmp.Or(
		validateCountry(a.Country),
		validateLine("address name", a.Name, MaxLineBytes),
		validateLine("address line1", a.Line1, MaxLineBytes),
		validateLine("address line2", a.Line2, MaxLineBytes),
		validateLine("address city", a.City, MaxKeyBytes),
		validateLine("address region", a.Region, MaxKeyBytes),
		validateLine("address postal_code", a.PostalCode, MaxKeyBytes),
		validateLine("address phone", a.Phone, MaxKeyBytes),
	)
}

func validateCountry(code string) error {
	region, err := language.ParseRegion(code)
	if err != nil || len(code) != 2 || !region.IsCountry() {
		return Invalid("country %.40q is not a two-letter code such as US or DE", code)
	}
	// UK is reserved but not assigned: it would match no tax rate that is set for GB.
	if usual := region.Canonicalize(); usual != region {
		return Invalid("country %q is written %s", code, usual)
	}
	return nil
}
