package app

import (
	"cmp"
	"context"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"doorbuster/internal/challenge"
	"doorbuster/internal/guard"
	"doorbuster/internal/notify"
	"doorbuster/internal/payment"
	"doorbuster/internal/shop"
)

const servicesEvery = time.Second

// services follows the accounts that are set up in the console. One that this node's flags give wins.
type services struct {
	stripeURL string
	outside   Outside

	byFlag    clients
	following sync.Mutex
	latest    atomic.Pointer[clients]
}

// clients are those of the flags, or of the stored accounts. Each is nil if its account is not set up.
type clients struct {
	shop.Services
	stripe    *payment.Stripe
	mailer    *notify.Mailer
	challenge *challenge.Checker
}

func (a *App) stripe() *payment.Stripe {
	return cmp.Or(a.services.byFlag.stripe, a.services.latest.Load().stripe)
}

func (a *App) mailer() *notify.Mailer {
	return cmp.Or(a.services.byFlag.mailer, a.services.latest.Load().mailer)
}

func (a *App) challenger() *challenge.Checker {
	return cmp.Or(a.services.byFlag.challenge, a.services.latest.Load().challenge)
}

// HasStripe reports whether this node can take cards.
func (a *App) HasStripe() bool { return a.stripe() != nil }

func (a *App) stripeAccepts() func(shop.Money, shop.Currency) (shop.Money, error) {
	if !a.HasStripe() {
		return nil
	}
	return payment.StripeAccepts
}

func (a *App) openServices(ctx context.Context, config Config) (err error) {
	s := &a.services
	s.stripeURL, s.outside, s.byFlag.mailer = config.Stripe.URL, config.Outside, a.outside.mailer
	if s.byFlag.stripe, err = a.newStripe(config.Stripe, a.breakers); err != nil {
		return err
	}
	if s.byFlag.challenge, err = challenge.New(config.Challenge); err != nil {
		return err
	}
	s.latest.Store(new(clients))
	return a.followServices(ctx)
}

// newStripe returns nil for a config without a key.
func (a *App) newStripe(config StripeConfig, breakers *guard.Breakers) (*payment.Stripe, error) {
	if err := config.Validate(); err != nil || config.Key == "" {
		return nil, err
	}
	return payment.NewStripe(config, a.db.TakeTurn, breakers), nil
}

// followServices makes a new client for each account that has changed.
func (a *App) followServices(ctx context.Context) error {
	a.services.following.Lock()
	defer a.services.following.Unlock()
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	stored, err := a.db.Services(ctx)
	if err != nil {
		return err
	}
	next, err := a.connect(*a.services.latest.Load(), *stored, a.breakers)
	if err != nil {
		// It was checked by a node with other flags. That must not stop this one.
		a.log.Warn("an account that was set up in the console cannot be used here", "error", err)
	}
	a.services.latest.Store(&next)
	return nil
}

// connect makes no call. A new account starts with a new breaker: the old one may have opened on a wrong password.
func (a *App) connect(c clients, to shop.Services, breakers *guard.Breakers) (_ clients, err error) {
	if to.Stripe != c.Stripe && a.services.byFlag.stripe == nil {
		breakers.Remove("gateway")
		c.stripe, err = a.newStripe(StripeConfig{Key: to.Stripe.Key, WebhookSecret: to.Stripe.WebhookSecret, URL: a.services.stripeURL}, breakers)
	}
	if to.Mail != c.Mail && a.services.byFlag.mailer == nil {
		breakers.Remove("smtp")
		config := Outside{PublicURL: a.services.outside.PublicURL, SMTP: to.Mail.URL, MailFrom: cmp.Or(a.services.outside.MailFrom, to.Mail.From)}
		ready, failure := config.open(breakers)
		c.mailer, err = ready.mailer, cmp.Or(err, failure)
	}
	if to.Challenge != c.Challenge {
		checker, failure := challenge.New(challenge.Config{Service: to.Challenge.Service, SiteKey: to.Challenge.SiteKey, Secret: to.Challenge.Secret})
		c.challenge, err = checker, cmp.Or(err, failure)
	}
	c.Services = to
	return c, err
}

// EditServices changes the stored accounts: on this node before it returns, and on the others within about a second.
func (a *App) EditServices(ctx context.Context, change func(*shop.Services)) error {
	err := a.db.EditServices(func(stored *shop.Services) error {
		before := clients{Services: *stored}
		change(stored)
		if _, err := a.connect(before, *stored, guard.NewBreakers(slog.New(slog.DiscardHandler))); err != nil {
			return shop.Invalid("%s", inConsoleWords(err.Error())) // none of these quotes a secret
		}
		return nil
	})
	if err != nil {
		return err
	}
	return a.followServices(ctx)
}

// DisconnectStripe forgets the stored account, unless shoppers are offered cards.
func (a *App) DisconnectStripe(ctx context.Context) error {
	switch settings, err := a.Settings(ctx); {
	case err != nil:
		return err
	case slices.Contains(settings.Payments.Methods, shop.Stripe):
		return shop.Invalid("take cards off the ways to pay first")
	}
	return a.EditServices(ctx, func(s *shop.Services) { s.Stripe = shop.StripeAccount{} })
}

// DisconnectChallenge forgets the stored account, unless that leaves a waiting room that nobody could join.
func (a *App) DisconnectChallenge(ctx context.Context) error {
	rooms, err := a.db.Rooms(ctx, time.Now())
	if err != nil {
		return err
	}
	for _, room := range rooms {
		if room.Rules.WaitingRoom != nil && room.Rules.WaitingRoom.Challenge {
			sale, err := a.db.Sale(ctx, room.Sale)
			if err != nil {
				return err
			}
			return shop.Invalid("the sale %s asks for the bot challenge", sale.Name)
		}
	}
	return a.EditServices(ctx, func(s *shop.Services) { s.Challenge = shop.ChallengeAccount{} })
}

func inConsoleWords(message string) string {
	return strings.NewReplacer(
		"--stripe-key", "the key", "--stripe-webhook-secret", "the signing secret", "--smtp", "the mail server", "--mail-from", "the sender",
	).Replace(message)
}

// A Service is what may be shown of an account.
type Service struct {
	ByFlag, Stored bool
	Detail         string // of the stored one; it holds no secret
}

// Services says where each account comes from.
func (a *App) Services(ctx context.Context) (stripe, mail, bots Service, err error) {
	err = a.followServices(ctx)
	stored := a.services.latest.Load().Services
	stripe = Service{ByFlag: a.services.byFlag.stripe != nil, Stored: stored.Stripe.Key != "", Detail: "test mode"}
	if (StripeConfig{Key: stored.Stripe.Key}).Live() {
		stripe.Detail = "live mode"
	}
	mail = Service{ByFlag: a.services.byFlag.mailer != nil, Stored: stored.Mail.URL != ""}
	if server, err := url.Parse(stored.Mail.URL); err == nil {
		mail.Detail = server.Host + ", from " + stored.Mail.From
	}
	return stripe, mail, Service{ByFlag: a.services.byFlag.challenge != nil, Stored: stored.Challenge.Secret != "", Detail: stored.Challenge.Service}, err
}
