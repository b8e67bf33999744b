package storefront

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"doorbuster/internal/cache"
	"doorbuster/internal/locale"
	"doorbuster/internal/web"
)

// A pageKey names a page by what it was made of. The catalog makes a new view
// whenever stock or prices may have moved, so a page is never staler than the API.
type pageKey struct {
	route    string
	view     any // a pointer, compared and never followed
	version  int64
	language *locale.Language
}

func newPageCache() *cache.Cache[pageKey, *web.Body] {
	// A page also keeps its compressed form and its view alive.
	size := func(body *web.Body) int { return 3 * body.Size() }
	return cache.New[pageKey](cache.Options[*web.Body]{Bytes: 32 << 20, Size: size, Life: 500 * time.Millisecond})
}

var (
	askAgain   = []string{"no-cache"}
	byLanguage = []string{"Accept-Encoding, Accept-Language, Cookie"}
)

// showShared sends a page that is the same for everyone who reads its language.
func (v *visit) showShared(view any, content func() templ.Component) error {
	key := pageKey{v.r.Pattern, view, v.CatalogVersion, v.Language}
	body, ok := v.pages.GetIfPresent(key)
	if !ok {
		var err error
		body, err = v.pages.Get(v.ctx, key, func(ctx context.Context, _ pageKey) (*web.Body, error) {
			var html bytes.Buffer
			err := content().Render(ctx, &html)
			return web.NewBody(web.HTML, html.Bytes()), err
		})
		if err != nil {
			return err
		}
	}
	header := v.w.Header()
	header["Cache-Control"], header["Vary"] = askAgain, byLanguage
	body.Send(v.w, v.r, http.StatusOK)
	return nil
}
