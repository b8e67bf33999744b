package web

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"

	"doorbuster/internal/shop"
)

const themePath = "/theme/"

// ThemeURL is a stylesheet that sets these variables. Whatever the colour, text
// made of them has a contrast of at least 4.5 to 1.
//
//	--brand       the colour itself, for fills
//	--on-brand    white or black, for text on --brand
//	--brand-soft  a pale tint, for backgrounds
//	--brand-text  the colour, darkened as far as need be, for text on white or --brand-soft
func ThemeURL(color shop.Color) string {
	return themePath + strings.TrimPrefix(string(color), "#") + ".css"
}

func serveTheme(w http.ResponseWriter, r *http.Request) {
	color := shop.Color("#" + strings.TrimSuffix(r.PathValue("file"), ".css"))
	if color.Validate() != nil {
		http.NotFound(w, r)
		return
	}
	t := themeOf(color)
	w.Header().Set("Content-Type", "text/css; charset=utf-8")
	w.Header().Set("Cache-Control", forever)
	fmt.Fprintf(w, ":root{--brand:%s;--on-brand:%s;--brand-soft:%s;--brand-text:%s}\n", t.brand, t.onBrand, t.soft, t.text)
}

type theme struct{ brand, onBrand, soft, text rgb }

func themeOf(color shop.Color) theme {
	white, black := rgb{255, 255, 255}, rgb{}
	n, _ := strconv.ParseUint(string(color[1:]), 16, 24) // it is valid
	t := theme{brand: rgb{uint8(n >> 16), uint8(n >> 8), uint8(n)}, onBrand: white}
	if contrast(t.brand, white) < 4.5 {
		t.onBrand = black
	}
	t.soft, t.text = t.brand.toward(white, 0.92), t.brand
	for share := 0.05; contrast(t.text, t.soft) < 5; share += 0.05 {
		t.text = t.brand.toward(black, share)
	}
	return t
}

type rgb [3]uint8

func (c rgb) String() string { return fmt.Sprintf("#%x", c[:]) }

func (c rgb) toward(other rgb, share float64) (mixed rgb) {
	for i := range c {
		mixed[i] = uint8(math.Round(float64(c[i])*(1-share) + float64(other[i])*share))
	}
	return mixed
}

// luminance and contrast are as WCAG 2 defines them.
func (c rgb) luminance() (sum float64) {
	for i, weight := range [3]float64{0.2126, 0.7152, 0.0722} {
		if v := float64(c[i]) / 255; v <= 0.04045 {
			sum += weight * v / 12.92
		} else {
			sum += weight * math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func contrast(a, b rgb) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return max(x, y) / min(x, y)
}
