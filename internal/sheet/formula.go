package sheet

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// formulaSigns start a formula in some spreadsheet.
const formulaSigns = "=+-@＝＋－＠"

// isFormula reports whether text starts like a formula, after any spaces and apostrophes.
// Counting those in lets an import take off exactly the apostrophe that an export put on.
func isFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(trim(strings.TrimLeft(text, "'")))
	return first != utf8.RuneError && strings.ContainsRune(formulaSigns, first)
}

// startsWithDigit is to numbers what isFormula is to formulas.
func startsWithDigit(text string) bool {
	text = strings.TrimLeft(text, "'")
	return text != "" && !notDigit(rune(text[0]))
}

// inert keeps a spreadsheet from running text.
func inert(text string) string {
	if isFormula(text) {
		return "'" + text
	}
	return text
}

var (
	// numeric matches what a spreadsheet could take for a number or a date, and smallInteger what it then gives back unchanged.
	numeric      = regexp.MustCompile(`^('+\d.*|\d[\d.,/: +eE-]*)$`)
	smallInteger = regexp.MustCompile(`^[1-9]\d{0,10}$`)

	laterFormula = regexp.MustCompile(`;([\s"]*[=+@＝＋－＠-])`)
)

// inertSKU also keeps a spreadsheet from dropping zeros or digits.
func inertSKU(sku string) string {
	if startsWithDigit(sku) && numeric.MatchString(sku) && !smallInteger.MatchString(sku) {
		return "'" + sku
	}
	return inert(sku)
}

// inertAnywhere is for text that shoppers typed. A spreadsheet that expects
// semicolons starts a new cell at each, whatever the quotes say.
func inertAnywhere(text string) string {
	if strings.Contains(text, ";") {
		text = laterFormula.ReplaceAllString(text, ";'$1")
	}
	return inert(text)
}
