package web

import (
	"fmt"
	"testing"

	"doorbuster/internal/shop"
)

func TestEveryColourKeepsItsContrast(t *testing.T) {
	white := rgb{255, 255, 255}
	if got := contrast(rgb{0x76, 0x76, 0x76}, white); got < 4.53 || got > 4.55 {
		t.Fatalf("#767676 on white has a contrast of %v, want 4.54", got)
	}
	for n := range 1 << 12 {
		color := shop.Color(fmt.Sprintf("#%[1]x%[1]x%[2]x%[2]x%[3]x%[3]x", n>>8, n>>4&15, n&15))
		c := themeOf(color)
		if least := min(contrast(c.brand, c.onBrand), contrast(c.text, c.soft), contrast(c.text, white)); least < 4.5 {
			t.Errorf("%s gives a contrast of %.2f", color, least)
		}
	}
}

func TestRedirectsStayOnTheSite(t *testing.T) {
	for path, want := range map[string]string{
		"/cart?a=b": "/cart?a=b", "": "/", "//other.invalid": "/", `/\other.invalid`: "/", "/\t/other.invalid": "/", "https://other.invalid": "/",
	} {
		if got := LocalPath(path, "/"); got != want {
			t.Errorf("%q became %q, want %q", path, got, want)
		}
	}
}
