// Package challenge owns the check of a bot challenge's answer, with any service
// that has the usual siteverify call.
package challenge

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"doorbuster/internal/shop"
)

const (
	maxAnswerBytes = 8 << 10
	maxAtOnce      = 256
	timeout        = 5 * time.Second
)

// Config says which service the shop uses. Its zero value is none.
type Config struct {
	Service string // turnstile, hcaptcha or recaptcha
	SiteKey string
	Secret  string
	URL     string // of siteverify, if not the service's own
}

// A Widget is what a page needs to show a service's challenge.
type Widget struct {
	Script  string
	Class   string   // of the element that the script fills, which has data-sitekey
	Field   string   // of the form, in which the answer arrives
	Origins []string // that the page's content security policy must allow
	SiteKey string
}

func service(name string) (widget Widget, siteverify string) {
	switch name {
	case "turnstile":
		const origin = "https://challenges.cloudflare.com"
		return Widget{Script: origin + "/turnstile/v0/api.js", Class: "cf-turnstile", Field: "cf-turnstile-response", Origins: []string{origin}},
			origin + "/turnstile/v0/siteverify"
	case "hcaptcha":
		return Widget{
			Script: "https://js.hcaptcha.com/1/api.js", Class: "h-captcha", Field: "h-captcha-response",
			Origins: []string{"https://hcaptcha.com", "https://*.hcaptcha.com"},
		}, "https://api.hcaptcha.com/siteverify"
	case "recaptcha":
		const origin = "https://www.google.com/recaptcha/"
		return Widget{
			Script: origin + "api.js", Class: "g-recaptcha", Field: "g-recaptcha-response",
			Origins: []string{origin, "https://www.gstatic.com/recaptcha/", "https://recaptcha.google.com/recaptcha/"},
		}, origin + "api/siteverify"
	}
	return Widget{}, ""
}

// A Checker asks the service about answers. A nil Checker is a shop without a challenge.
type Checker struct {
	Widget      Widget
	url, secret string
	client      *http.Client
	slots       chan struct{}
}

// New returns the Checker that a config describes, or nil for the zero Config.
func New(config Config) (*Checker, error) {
	if config == (Config{}) {
		return nil, nil
	}
	widget, siteverify := service(config.Service)
	widget.SiteKey, siteverify = config.SiteKey, cmp.Or(config.URL, siteverify)
	switch {
	case config.Service != "" && widget.Script == "":
		return nil, shop.Invalid("the challenge service %.40q is not turnstile, hcaptcha or recaptcha", config.Service)
	case !shop.IsWebAddress(siteverify):
		return nil, shop.Invalid("the challenge needs a service, or the http or https URL of a siteverify call")
	case config.Secret == "" || (config.Service != "" && config.SiteKey == ""):
		return nil, shop.Invalid("the challenge needs its secret and its site key")
	}
	return &Checker{Widget: widget, url: siteverify, secret: config.Secret, slots: make(chan struct{}, maxAtOnce), client: &http.Client{
		Timeout:       timeout,
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: maxAtOnce, IdleConnTimeout: time.Minute, ForceAttemptHTTP2: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Verify returns nil only if the service accepts the answer. While it cannot be asked, nobody passes.
func (c *Checker) Verify(ctx context.Context, answer string) error {
	switch {
	case c == nil:
		return shop.Refuse(shop.CodeForbidden, "the shop has no challenge set up")
	case len(answer) > maxAnswerBytes:
		return shop.Invalid("the challenge's answer is %d bytes long; the most is %d", len(answer), maxAnswerBytes)
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	default:
		return shop.Refuse(shop.CodeBusy, "too many challenges are being checked; try again in a moment")
	}
	passed, err := c.ask(ctx, answer)
	switch {
	case err != nil:
		return shop.Refuse(shop.CodeUnavailable, "the challenge's service is not answering; try again in a moment")
	case !passed:
		return shop.Refuse(shop.CodeForbidden, "the challenge was not passed; try it again")
	}
	return nil
}

func (c *Checker) ask(ctx context.Context, answer string) (passed bool, err error) {
	form := url.Values{"secret": {c.secret}, "response": {answer}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, strings.NewReader(form.Encode()))
	if err != nil {
		return false, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := c.client.Do(request)
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return false, fmt.Errorf("status %d", response.StatusCode)
	}
	var verdict struct {
		Success bool `json:"success"`
	}
	err = json.UnmarshalRead(io.LimitReader(response.Body, 64<<10), &verdict)
	return verdict.Success, err
}
