package console

import (
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"doorbuster/internal/shop"
)

// money writes an amount to be read, such as $1,299.00.
func (v *visit) money(m shop.Money) string { return v.english.Money(m, v.shop.Currency) }

// typedMoney writes an amount to be edited, such as 1299.00.
func (v *visit) typedMoney(m *shop.Money) string {
	if m == nil {
		return ""
	}
	return v.shop.Currency.Decimal(*m)
}

func count[N ~int | ~int64](n N) string {
	return message.NewPrinter(language.English).Sprintf("%d", int64(n))
}

func plural[N ~int | ~int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return count(n) + " " + noun
}

func typedNumber(n *int64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(*n, 10)
}

func typedDecimal[F ~float64](f F) string { return strconv.FormatFloat(float64(f), 'f', -1, 64) }

func typedMinutes(seconds int64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(float64(seconds)/60, 'f', 2, 64), "0"), ".")
}

// when writes a time on the shop's clock.
func (v *visit) when(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.In(v.zone()).Format("2 Jan 2006, 15:04")
}

func (v *visit) typedTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.In(v.zone()).Format(minuteLayout)
}

// words turns a name such as cash_on_delivery into Cash on delivery.
func words[S ~string](name S) string {
	return capital(strings.NewReplacer("_", " ", ".", " ").Replace(string(name)))
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func sentence(text string) string { return strings.TrimSuffix(capital(text), ".") + "." }

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
