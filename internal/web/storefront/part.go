package storefront

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/a-h/templ"

	"doorbuster/internal/cache"
	"doorbuster/internal/locale"
	"doorbuster/internal/shop"
)

// A partKey names a part that many shoppers' own pages have in common, such as the footer or a list of countries.
type partKey struct {
	frame    *frame
	language *locale.Language
	name     string
}

func newPartCache() *cache.Cache[partKey, string] {
	return cache.New[partKey](cache.Options[string]{Bytes: 4 << 20, Size: func(html string) int { return len(html) + shop.MaxKeyBytes }, Life: time.Minute})
}

// part renders its children once for each frame and language. The words must name all else that they depend on.
func (p page) part(words ...string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		key := partKey{p.frame, p.Language, strings.Join(words, " ")}
		children, ctx := templ.GetChildren(ctx), templ.ClearChildren(ctx)
		if len(key.name) > shop.MaxKeyBytes { // something that was typed
			return children.Render(ctx, w)
		}
		html, known := p.parts.GetIfPresent(key)
		if !known {
			var rendered strings.Builder
			if err := children.Render(ctx, &rendered); err != nil {
				return err
			}
			html = rendered.String()
			p.parts.Set(key, html)
		}
		_, err := io.WriteString(w, html)
		return err
	})
}
