package locale

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bojanz/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
	"golang.org/x/text/message"

	"doorbuster/internal/cache"
	"doorbuster/internal/shop"
)

// A Language writes for one kind of reader.
type Language struct {
	Tag  string // such as zh-Hant
	Name string // in the language itself

	// Countries returns every country, in the order of their names.
	Countries func() []Place

	texts   messages
	money   *currency.Formatter
	prices  *cache.Cache[price, string] // as money wrote them, which takes as long as the rest of a cart's line
	numbers *message.Printer
	regions display.Namer

	regionLists sync.Map // of []Place, by country
}

type price struct {
	amount   shop.Money
	currency shop.Currency
}

// maxRemembered bounds the prices that a language has ready, and the headers whose language is known.
const maxRemembered = 1000

func newLanguage(tag language.Tag, texts messages) *Language {
	l := &Language{
		Tag: tag.String(), Name: cmp.Or(display.Self.Name(tag), tag.String()), texts: texts,
		money:   currency.NewFormatter(currency.NewLocale(tag.String())),
		prices:  cache.New[price](cache.Options[string]{Entries: maxRemembered}),
		numbers: message.NewPrinter(tag),
		regions: cmp.Or(display.Regions(tag), display.English.Regions()),
	}
	l.Countries = sync.OnceValue(l.listCountries)
	return l
}

// T returns a message. values are pairs of a placeholder's name and its text.
func (l *Language) T(key string, values ...string) string {
	text := cmp.Or(l.texts[key], key)
	if len(values) == 0 {
		return text
	}
	// One pass, so that a value is never taken for a placeholder.
	var filled strings.Builder
	for {
		before, rest, found := strings.Cut(text, "{")
		filled.WriteString(before)
		if !found {
			return filled.String()
		}
		name, after, closed := strings.Cut(rest, "}")
		value := "{"
		text = rest
		for pair := range slices.Chunk(values, 2) {
			if closed && pair[0] == name {
				value, text = pair[1], after
				break
			}
		}
		filled.WriteString(value)
	}
}

// Has reports whether there is such a message.
func (l *Language) Has(key string) bool { return l.texts[key] != "" }

// Money writes an amount, such as $19.99.
func (l *Language) Money(m shop.Money, c shop.Currency) string {
	text, known := l.prices.GetIfPresent(price{m, c})
	if !known {
		amount, _ := currency.NewAmountFromBigInt(big.NewInt(int64(m)), string(c)) // a shop's currency is valid
		text = l.money.Format(amount)
		l.prices.Set(price{m, c}, text)
	}
	return text
}

// Number writes a count, such as 12,000.
func (l *Language) Number(n int64) string { return l.numbers.Sprint(n) }

// Time writes a moment to the minute, and names its zone.
func (l *Language) Time(t time.Time) string {
	zone, _ := t.Zone()
	if zone != "UTC" {
		zone = "UTC" + strings.TrimSuffix(t.Format("-07:00"), ":00") // CST, for one, is both China and Chicago
	}
	return t.Format(l.T("format.time")) + " " + zone
}
