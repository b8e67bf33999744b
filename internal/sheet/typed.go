package sheet

import "doorbuster/internal/shop"

// typed reads numbers that stand alone, with no file to say what its decimal mark is.
func typed(code shop.Currency) numbers { return newNumbers(code, func() byte { return 0 }) }

// ParsePrice reads an amount as people type it: 19.99, 19,99 or $1,299.00.
func ParsePrice(text string, code shop.Currency) (shop.Money, error) {
	return typed(code).price(trim(text))
}

// ParseCount reads a whole number as people type it: 1500 or 1,500.
func ParseCount(text string) (int64, error) { return typed("").count(trim(text)) }
