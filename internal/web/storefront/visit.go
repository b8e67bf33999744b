package storefront

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"

	"doorbuster/internal/app"
	"doorbuster/internal/auth"
	"doorbuster/internal/locale"
	"doorbuster/internal/shop"
	"doorbuster/internal/web"
)

const maxFormBytes = 64 << 10

var (
	shopperCookie  = web.Cookie{Name: "shopper", MaxAge: auth.TokenLifetime}
	languageCookie = web.Cookie{Name: "language", MaxAge: 365 * 24 * time.Hour}
)

// An audience says what a route needs to know of its visitor.
type audience int

const (
	everyone audience = iota // nothing: the shopper's cookie is not read
	anyone                   // who they are, if they are anybody
	shoppers                 // whoever is nobody becomes a guest
	accounts                 // whoever has not signed in is asked to
)

// A page is what any template may know. It holds nothing of one shopper's, so
// a template that takes only this and the catalog is safe to cache.
type page struct {
	*locale.Language
	*frame
}

func (p page) money(amount shop.Money) string { return p.Money(amount, p.Currency) }

func (p page) time(t time.Time) string { return p.Time(t.In(p.zone)) }

// absolute makes a URL that works from another site.
func (p page) absolute(address string) string {
	if strings.HasPrefix(address, "/") {
		return p.publicURL + address
	}
	return address
}

// A visit is one request.
type visit struct {
	*site
	page
	app.Request
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context

	pass *app.QueuePass // on the hosted queue page
}

func (s *site) handler(who audience, answer func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{site: s, w: w, r: r, ctx: r.Context()}
		v.frame = s.currentFrame(v.ctx)
		v.Language = v.languages.Match(cmp.Or(languageCookie.Get(r), r.Header.Get("Accept-Language")))
		admitted, err := v.admit(who)
		if admitted {
			err = answer(v)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

// admit reads the form and the cookie. Unless it admits or fails, it has redirected.
func (v *visit) admit(who audience) (admitted bool, err error) {
	if who == everyone {
		return true, nil
	}
	if err := v.readForm(); err != nil {
		return false, err
	}
	if err := v.authenticate(); err != nil {
		return false, err
	}
	switch {
	case who == accounts && v.Login == "":
		return false, v.redirect(signInPath)
	case who == shoppers && v.Shopper == "" && v.Public:
		return v.becomeGuest()
	}
	return true, nil
}

// authenticate reads the shopper's cookie. Whoever has none, or one that has ended, stays nobody, as does everyone in a shop that is not public.
func (v *visit) authenticate() (err error) {
	if token := shopperCookie.Get(v.r); auth.LooksLikeToken(token) && v.Public {
		if v.Caller, err = v.app.Identity.Authenticate(v.ctx, token); shop.CodeOf(err) == shop.CodeUnauthorized {
			return nil
		}
	}
	return err
}

func (v *visit) readForm() error {
	if v.r.Method != http.MethodPost {
		v.r.Form = v.r.URL.Query()
		return nil
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxFormBytes)
	if err := v.r.ParseForm(); err != nil {
		return shop.Refuse(shop.CodeInvalid, "the form could not be read, or is over %d KiB", maxFormBytes>>10).Because("unreadable_form")
	}
	v.Key = v.r.PostForm.Get("key")
	return nil
}

// becomeGuest must not let a double click make two guests, each with a place in the queue. So a form's guest
// follows from the mark that its page has given it, or else the form is sent again under the new cookie.
func (v *visit) becomeGuest() (admitted bool, err error) {
	const again, markLength = "again", 32
	if err := v.app.Throttles.AdmitGuest(v.ctx); err != nil {
		return false, err
	}
	if mark := v.r.PostForm.Get("click"); len(mark) == markLength {
		token := v.app.Identity.GuestFor(mark).Token
		if v.Caller, err = v.app.Identity.Authenticate(v.ctx, token); err == nil { // unless they have since signed out
			shopperCookie.Set(v.w, v.r, token)
			return true, nil
		}
	}
	token := v.app.Identity.NewGuest().Token
	shopperCookie.Set(v.w, v.r, token)
	if v.r.Method != http.MethodPost {
		v.Caller, err = v.app.Identity.Authenticate(v.ctx, token)
		return err == nil, err
	}
	query := v.r.URL.Query()
	if query.Has(again) {
		return false, v.show(http.StatusForbidden, problemPage(v.page, v.T("problem.title"), note{Text: v.T("problem.cookies")}, nil, 0))
	}
	query.Set(again, "1")
	http.Redirect(v.w, v.r, withQuery(v.r.URL.EscapedPath(), query), http.StatusTemporaryRedirect)
	return false, nil
}

// field returns what was typed, without the spaces around it.
func (v *visit) field(name string) string { return textOf(v.r.Form, name) }

func textOf(form url.Values, name string) string { return strings.TrimSpace(form.Get(name)) }

// id is the one in the path, or zero, which nothing has.
func (v *visit) id() shop.ID { return shop.IDOf(v.r.PathValue("id")) }

// show sends a page that is for this visitor alone.
func (v *visit) show(status int, content templ.Component) error {
	v.w.Header().Set("X-Robots-Tag", "noindex")
	web.Render(v.w, v.r, status, content)
	return nil
}

func (v *visit) redirect(to string) error {
	if v.partial() { // or htmx would follow, and put a whole page in the place of the part
		v.w.Header().Set("HX-Redirect", to)
		return nil
	}
	web.Redirect(v.w, v.r, to)
	return nil
}

// refreshIn has the browser load the page again, with or without JavaScript.
func (v *visit) refreshIn(wait time.Duration) {
	v.w.Header().Set("Refresh", strconv.Itoa(int(wait.Seconds())))
}

// partial reports whether htmx asks for part of a page.
func (v *visit) partial() bool { return v.r.Header.Get("HX-Request") != "" }

// done is what the form before this page has to say, if anything.
func (v *visit) done() note {
	if key := "done." + v.field("done"); v.Has(key) {
		return note{Text: v.T(key, "mails", v.Number(shop.MaxMailsPerHour)), Good: true}
	}
	return note{}
}

func (v *visit) chooseLanguage() error {
	languageCookie.Set(v.w, v.r, v.languages.Match(v.r.PathValue("tag")).Tag)
	back, err := url.Parse(v.r.Referer())
	if err != nil || back.Host != v.r.Host {
		return v.redirect("/")
	}
	return v.redirect(web.LocalPath(back.RequestURI(), "/"))
}

// withQuery adds those values that are not empty to a path.
func withQuery(path string, query url.Values) string {
	for name := range query {
		if query.Get(name) == "" {
			delete(query, name)
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}
