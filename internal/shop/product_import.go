package shop

import (
	"reflect"
	"slices"
)

// ImportProduct creates a product, or changes it to match a file. It is safe to run again, and during a sale.
type ImportProduct struct {
	ProductDraft
	Currency Currency  // that the file's prices were read in
	Recounts []Recount // one for each variant, or none to leave existing stock alone
	DryRun   bool
}

// Imported says what an import did to one product.
type Imported struct {
	Created, Changed bool
	Edited           bool // changed in more than prices and stock
	NewVariants      []SKU
	Prices           []Altered[Money]
	Stocks           []Altered[int64] // of what is available
	StockLeftAlone   []SKU            // the file's quantity differs from what is available
}

// Altered is a number of a variant's, before and after.
type Altered[N Money | int64] struct {
	SKU      SKU
	From, To N
}

func (i ImportProduct) Apply(book *Book) (Imported, error) {
	if currency := book.profile().Currency; currency != i.Currency {
		return Imported{}, Refuse(CodeConflict, "the shop's currency is %s, not %s", currency, i.Currency)
	}
	product, err := i.merge(book)
	if err != nil {
		return Imported{}, err
	}
	before := book.Products.get(i.Handle)
	result := Imported{Created: before == nil, Edited: before == nil || !product.sameAs(before)}
	for at, draft := range i.Variants {
		variant := book.Variants.get(draft.SKU)
		if variant == nil {
			result.NewVariants = append(result.NewVariants, draft.SKU)
			continue
		}
		if draft.Price != nil && *draft.Price != variant.Price {
			result.Prices = append(result.Prices, Altered[Money]{draft.SKU, variant.Price, *draft.Price})
		}
		var change int64
		if draft.Stock != nil && i.Recounts != nil {
			if change, err = i.Recounts[at].change(variant, *draft.Stock); err != nil {
				return Imported{}, err
			}
		}
		if change != 0 {
			result.Stocks = append(result.Stocks, Altered[int64]{draft.SKU, variant.Available, variant.Available + change})
		} else if draft.Stock != nil && *draft.Stock != variant.Available {
			result.StockLeftAlone = append(result.StockLeftAlone, draft.SKU)
		}
	}
	result.Changed = result.Edited || result.Prices != nil || result.Stocks != nil
	if i.DryRun {
		return result, nil
	}

	if result.Edited || result.Prices != nil {
		i.write(book, product)
	}
	for _, stock := range result.Stocks {
		book.receive(book.Variants.get(stock.SKU), stock.To-stock.From)
	}
	return result, nil
}

func (p *Product) sameAs(other *Product) bool {
	a, b := p.ProductInfo, other.ProductInfo
	sameLists := slices.Equal(a.Options, b.Options) && slices.Equal(a.Images, b.Images)
	a.Options, a.Images, b.Options, b.Images = nil, nil, nil, nil
	return sameLists && reflect.DeepEqual(a, b) && slices.EqualFunc(p.Choices, other.Choices, func(x, y Choice) bool {
		return x.SKU == y.SKU && slices.Equal(x.Options, y.Options)
	})
}
