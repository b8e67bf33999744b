package shop

import "cmp"

// A ProductFilter selects products. Its zero value selects all.
type ProductFilter struct {
	Search   string
	Category string
	Status   ProductStatus
}

// Validate refuses a filter that no product could fit.
func (f ProductFilter) Validate() error {
	err := cmp.Or(validateText("q", f.Search, MaxQueryBytes), validateLine("category", f.Category, MaxKeyBytes))
	if err != nil || f.Status == "" {
		return err
	}
	return f.Status.validate()
}

// Statuses returns those that the filter lets through.
func (f ProductFilter) Statuses() []ProductStatus {
	if f.Status == "" {
		return []ProductStatus{Active, Draft, Archived}
	}
	return []ProductStatus{f.Status}
}

// A Category is a name that products are grouped under. It exists while one of them does.
type Category struct {
	Name     string `json:"name"`
	Products int64  `json:"products" doc:"How many of its products the caller can see."`
}
