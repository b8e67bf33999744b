package shop

import (
	"math/bits"

	"github.com/bojanz/currency"
)

// Money is an amount in the currency's minor unit: cents, yen, fils.
type Money int64

// MaxMoney bounds every price and total. It is below 2^53, so JavaScript reads
// any amount exactly, and a sum of thousands of amounts cannot overflow.
const MaxMoney Money = 999_999_999_999_999

// times multiplies, and reports whether the product is within MaxMoney.
func (m Money) times(quantity int64) (Money, bool) {
	high, low := bits.Mul64(uint64(m), uint64(quantity))
	return Money(low), high == 0 && low <= uint64(MaxMoney)
}

func (m Money) validate(field string) error { return within(field, m, 0, MaxMoney) }

// A Currency is an ISO 4217 code. A shop has one.
type Currency string

// Digits is the number of decimals in an amount: 2 for USD, 0 for JPY, 3 for KWD.
func (c Currency) Digits() int {
	digits, _ := currency.GetDigits(string(c))
	return int(digits)
}

func (c Currency) validate() error {
	if _, known := currency.GetDigits(string(c)); !known {
		return Invalid("%.20q is not a currency: use an ISO 4217 code such as USD, EUR or JPY", c)
	}
	return nil
}
