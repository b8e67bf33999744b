package shop

import "golang.org/x/text/language"

// validateLanguage accepts a tag such as de or zh-Hant, or none.
func validateLanguage(tag string) error {
	if tag == "" {
		return nil
	}
	if _, err := language.Parse(tag); err != nil || len(tag) > 35 {
		return Invalid("language %.40q is not a tag such as en or zh-Hant", tag)
	}
	return nil
}
