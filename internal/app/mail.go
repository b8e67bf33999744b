package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"doorbuster/internal/guard"
	"doorbuster/internal/locale"
	"doorbuster/internal/notify"
	"doorbuster/internal/shop"
	"doorbuster/internal/task"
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

// SendsMail reports whether this node, or another of the shop's, has a mail server.
func (a *App) SendsMail() bool { return a.mailer() != nil || a.outside.othersMail.Load() }

// noticeMailers finds out whether another node would send this one's mail.
func (a *App) noticeMailers(ctx context.Context) error {
	offered, err := a.db.Outlets(ctx, time.Now().Add(-offerLifetime))
	if err == nil {
		a.outside.othersMail.Store(slices.Contains(offered, orderMailKind))
	}
	return err
}

// workMail sends a mail for each task of a kind, while this node has a mail
// server. write says what to send, or nil if there is no longer any need; its
// errors mean what they do in [task.Worker]. It need not give the mail an ID.
func (a *App) workMail(ctx context.Context, kind shop.TaskKind, write func(context.Context, *shop.Task) (*notify.Mail, error)) {
	paused := func() time.Duration {
		mailer := a.mailer()
		if mailer == nil || a.defersMail(kind) {
			return pollEvery
		}
		return mailer.Paused()
	}
	a.work(ctx, task.Worker{Kind: kind, Paused: paused, Attempts: 36, Do: func(ctx context.Context, t *shop.Task) error {
		mailer := a.mailer()
		if mailer == nil {
			return task.NotYet(time.Now())
		}
		letter, err := write(ctx, t)
		if err != nil || letter == nil || letter.To == "" { // an erased buyer has no address
			return err
		}
		letter.ID = cmp.Or(letter.ID, fmt.Sprintf("mail.%s", t.ID))
		if err = mailer.Send(ctx, *letter); errors.Is(err, notify.ErrMailRefused) {
			return task.Permanent(err)
		}
		return err
	}})
}
