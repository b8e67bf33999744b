package payment

import (
	"math"
	"strings"

	"doorbuster/internal/shop"
)

// stripeUnits returns how many decimals Stripe's amounts have in a currency, and what they must be a multiple of.
func stripeUnits(currency shop.Currency) (digits int, step int64) {
	switch currency {
	case "BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF":
		return 0, 1
	case "ISK", "UGX":
		return 2, 100
	case "BHD", "JOD", "KWD", "OMR", "TND":
		return 3, 10
	}
	return 2, 1
}

// toStripe converts an amount, and rounds down what Stripe cannot express.
func toStripe(amount shop.Money, currency shop.Currency) int64 {
	digits, step := stripeUnits(currency)
	return shift(int64(amount), digits-currency.Digits()) / step * step
}

func fromStripe(amount int64, currency shop.Currency) shop.Money {
	digits, _ := stripeUnits(currency)
	return shop.Money(shift(amount, currency.Digits()-digits))
}

// StripeRounds returns the most of an amount that Stripe can charge or refund.
func StripeRounds(amount shop.Money, currency shop.Currency) shop.Money {
	return fromStripe(toStripe(amount, currency), currency)
}

func shift(amount int64, decimals int) int64 {
	if decimals < 0 {
		return amount / int64(math.Pow10(-decimals))
	}
	return amount * int64(math.Pow10(decimals))
}

// stripeMinimum is the least that Stripe charges, in its own units. For other
// currencies it depends on the day's exchange rate, and Stripe decides.
func stripeMinimum(currency shop.Currency) int64 {
	switch currency {
	case "GBP":
		return 30
	case "AUD", "BRL", "CAD", "CHF", "EUR", "INR", "JPY", "NZD", "SGD", "USD":
		return 50
	case "AED", "MYR", "PLN", "RON":
		return 200
	case "DKK":
		return 250
	case "NOK", "SEK":
		return 300
	case "HKD":
		return 400
	case "MXN", "THB":
		return 1000
	case "CZK":
		return 1500
	case "HUF":
		return 17500
	}
	return 1
}

// StripeAccepts returns how much of a total Stripe can charge, or refuses one that is too small.
func StripeAccepts(total shop.Money, currency shop.Currency) (shop.Money, error) {
	_, step := stripeUnits(currency)
	if least := max(stripeMinimum(currency), step); toStripe(total, currency) < least {
		return 0, shop.Invalid("the total, %s, is too small to pay by card: the least is %s",
			currency.Format(total), currency.Format(fromStripe(least, currency)))
	}
	return StripeRounds(total, currency), nil
}

func currencyOf(code string) shop.Currency { return shop.Currency(strings.ToUpper(code)) }
