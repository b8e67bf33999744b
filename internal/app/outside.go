package app

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"

	"doorbuster/internal/guard"
	"doorbuster/internal/locale"
	"doorbuster/internal/notify"
)

// Outside says how the shop and the outside world reach each other. All of it is optional.
type Outside struct {
	PublicURL    string // where shoppers reach the shop
	OwnTLS       bool   // no proxy is needed for HTTPS
	SMTP         string // the mail server's URL
	MailFrom     string
	Messages     string         // a directory of message files
	WebhookAllow []netip.Prefix // private addresses that webhooks may reach
}

// outside is Outside, checked and ready for use.
type outside struct {
	publicURL string
	ownTLS    bool
	languages *locale.Languages
	mailer    *notify.Mailer // nil without a mail server
	webhooks  notify.Destinations

	othersMail *atomic.Bool
}

func (o Outside) open(breakers *guard.Breakers) (ready outside, err error) {
	ready.webhooks, ready.othersMail = notify.Destinations{Allow: o.WebhookAllow}, new(atomic.Bool)
	if ready.languages, err = locale.Load(o.Messages); err != nil {
		return outside{}, err
	}
	ready.ownTLS = o.OwnTLS
	host := "localhost"
	if o.PublicURL != "" {
		u, err := url.Parse(o.PublicURL)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" ||
			u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" {
			return outside{}, errors.New("--public-url must be a scheme and a host, such as https://shop.example.com")
		}
		ready.publicURL = u.Scheme + "://" + u.Host
		if net.ParseIP(u.Hostname()) == nil {
			host = u.Hostname()
		}
	}
	if o.SMTP == "" {
		return ready, nil
	}
	if ready.mailer, err = notify.NewMailer(o.SMTP, cmp.Or(o.MailFrom, "shop@"+host), breakers); err != nil {
		return outside{}, err
	}
	if o.PublicURL == "" && !ready.mailer.Local() {
		return outside{}, errors.New("--smtp needs --public-url, for the links in mail")
	}
	return ready, nil
}

// ListeningOn makes an address the public URL, unless one was given. It must
// come before StartUpkeep and the first request.
func (a *App) ListeningOn(address net.Addr) {
	a.outside.publicURL = cmp.Or(a.outside.publicURL, "http://"+address.String())
}

// PublicURL is where shoppers reach the shop: a scheme and a host, with no
// slash after. Links are built on it and never on a request's Host, which anyone can set.
func (a *App) PublicURL() string { return a.outside.publicURL }

// Languages returns those in which the shop writes to shoppers.
func (a *App) Languages() *locale.Languages { return a.outside.languages }
