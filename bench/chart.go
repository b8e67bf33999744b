package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A bar is the rate of one design.
type bar struct {
	label string
	ours  bool
	rate  float64
}

// barsOf returns the designs that sell one SKU durably, or names a row that the run lacks.
func barsOf(measured []measuredRow) (bars []bar, err error) {
	for _, wanted := range []struct {
		row string
		bar
	}{
		{"hot-mysql", bar{label: "A transaction per order"}},
		{"shopper-mysql", bar{label: "A row per unit, SKIP LOCKED"}},
		{"pages-mysql", bar{label: "Doorbuster: through the pages", ours: true}},
		{"shopper-mysql", bar{label: "Doorbuster: a shopper's order", ours: true}},
		{"operator-mysql", bar{label: "Doorbuster: an operator's order", ours: true}},
	} {
		i := slices.IndexFunc(measured, func(r measuredRow) bool { return r.id == wanted.row })
		if i < 0 {
			return nil, fmt.Errorf("--chart needs the row %s, which was not measured", wanted.row)
		}
		sample := measured[i].theirs
		if wanted.ours {
			sample = measured[i].ours
		}
		wanted.rate = sample.rate()
		bars = append(bars, wanted.bar)
	}
	return bars, nil
}

// writeChart draws the run's durable orders a second as an SVG file.
func writeChart(path string, measured []measuredRow) error {
	bars, err := barsOf(measured)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(chart(bars)), 0o644)
}

// chart has a background of its own, because an image cannot know the colour of the page that it is on.
func chart(bars []bar) string {
	const title, width, left, top, pitch, longest = "Durable orders a second on one SKU, on one MySQL", 810, 310, 60, 40, 410
	var fastest float64
	for _, b := range bars {
		fastest = max(fastest, b.rate)
	}
	var svg strings.Builder
	height := top + len(bars)*pitch + 12
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="Helvetica, Arial, sans-serif" font-size="15" fill="#1f2328">
<title>%[3]s</title>
<rect width="100%%" height="100%%" rx="8" fill="#f6f8fa"/>
<text x="20" y="36" font-size="18" font-weight="bold">%[3]s</text>
`, width, height, title)
	for i, b := range bars {
		y, length := top+i*pitch, longest*b.rate/fastest
		colour, weight := "#6e7781", "normal"
		if b.ours {
			colour, weight = "#c2410c", "bold"
		}
		rate := message.NewPrinter(language.English).Sprintf("%.0f", b.rate)
		fmt.Fprintf(&svg, `<g font-weight="%s" transform="translate(%d %d)"><text x="-12" y="19" text-anchor="end">%s</text><rect width="%.1f" height="28" fill="%s"/><text x="%.1f" y="19">%s</text></g>
`, weight, left, y, b.label, length, colour, length+8, rate)
	}
	return svg.String() + "</svg>\n"
}
