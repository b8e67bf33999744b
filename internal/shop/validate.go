package shop

import (
	"net/mail"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
)

// Limits on text, in bytes of UTF-8.
const (
	MaxKeyBytes         = 255 // a SKU, handle or reference
	MaxEmailBytes       = 254
	MaxLineBytes        = 1000 // a title, an option, a line of an address
	MaxDescriptionBytes = 256 << 10
	MaxURLBytes         = 2048
)

func within[N ~int | ~int64](field string, n, least, most N) error {
	if n < least || n > most {
		return Invalid("%s must be from %d to %d, not %d", field, least, most, n)
	}
	return nil
}

// validateText accepts any text up to a length.
func validateText(field, text string, maxBytes int) error {
	switch {
	case len(text) > maxBytes:
		return Invalid("%s is %d bytes long; the most is %d", field, len(text), maxBytes)
	case !utf8.ValidString(text):
		return Invalid("%s is not valid UTF-8", field)
	}
	return nil
}

// validateLine accepts one line of text, which may be empty.
func validateLine(field, text string, maxBytes int) error {
	if err := validateText(field, text, maxBytes); err != nil {
		return err
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return Invalid("%s %q has a line break or another control character", field, text)
	}
	return nil
}

// requireLine accepts one line of text that is not blank.
func requireLine(field, text string, maxBytes int) error {
	if strings.TrimSpace(text) == "" {
		return Invalid("%s is required", field)
	}
	return validateLine(field, text, maxBytes)
}

// validateKey accepts text that names a row, and so must survive being typed,
// and being a segment of a URL's path.
func validateKey(field, key string) error {
	if err := requireLine(field, key, MaxKeyBytes); err != nil {
		return err
	}
	switch {
	case strings.TrimSpace(key) != key:
		return Invalid("%s %q starts or ends with a space", field, key)
	case key == "." || key == ".." || key == "/":
		return Invalid("%s cannot be %q", field, key)
	}
	return nil
}

func validateEmail(email string) error {
	if err := requireLine("email", email, MaxEmailBytes); err != nil {
		return err
	}
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email {
		return Invalid("email %q is not an address such as name@example.com", email)
	}
	return nil
}

// IsWebAddress reports whether text is an http or https URL with a host.
func IsWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Hostname() != "" && (u.Scheme == "https" || u.Scheme == "http")
}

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

// Excerpt makes text from elsewhere fit to be stored: valid UTF-8, and short.
func Excerpt(text string, maxBytes int) string {
	return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
}

// validateIfSet validates an optional field.
func validateIfSet[T any](field *T, validate func(T) error) error {
	if field == nil {
		return nil
	}
	return validate(*field)
}

// setIfSet copies an optional field: one that is absent changes nothing.
func setIfSet[T any](target, field *T) {
	if field != nil {
		*target = *field
	}
}
