package shop

import (
	"math/bits"
	"strconv"
	"strings"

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

// fraction is m * part / whole, rounded down, and the remainder. part is at most whole.
func (m Money) fraction(part, whole int64) (Money, int64) {
	high, low := bits.Mul64(uint64(m), uint64(part))
	quotient, remainder := bits.Div64(high, low, uint64(whole))
	return Money(quotient), int64(remainder)
}

// rounded is fraction with halves rounded up.
func (m Money) rounded(part, whole int64) Money {
	amount, remainder := m.fraction(part, whole)
	if 2*remainder >= whole {
		amount++
	}
	return amount
}

// spread divides an amount in proportion to weights whose sum is at least that
// amount. The shares add up exactly, and none is a whole minor unit off.
func (m Money) spread(weights []Money) []Money {
	shares := make([]Money, len(weights))
	if m == 0 {
		return shares
	}
	var whole, upTo, given Money
	for _, weight := range weights {
		whole += weight
	}
	for i, weight := range weights {
		upTo += weight
		shares[i] = m.rounded(int64(upTo), int64(whole)) - given
		given += shares[i]
	}
	return shares
}

func (m Money) validate(field string) error { return within(field, m, 0, MaxMoney) }

// A Currency is an ISO 4217 code. A shop has one.
type Currency string

// Digits is the number of decimals in an amount: 2 for USD, 0 for JPY, 3 for KWD.
func (c Currency) Digits() int {
	digits, _ := currency.GetDigits(string(c))
	return int(digits)
}

// Decimal writes an amount as a plain number, such as 19.99.
func (c Currency) Decimal(m Money) string {
	if m < 0 {
		return "-" + c.decimal(uint64(-m))
	}
	return c.decimal(uint64(m))
}

func (c Currency) decimal(minorUnits uint64) string {
	text, digits := strconv.FormatUint(minorUnits, 10), c.Digits()
	if digits == 0 {
		return text
	}
	text = strings.Repeat("0", max(0, digits+1-len(text))) + text
	return text[:len(text)-digits] + "." + text[len(text)-digits:]
}

// Format writes an amount for a message, such as 19.99 USD.
func (c Currency) Format(m Money) string { return c.Decimal(m) + " " + string(c) }

func (c Currency) validate() error {
	if _, known := currency.GetDigits(string(c)); !known {
		return Invalid("%.20q is not a currency: use an ISO 4217 code such as USD, EUR or JPY", c)
	}
	return nil
}
