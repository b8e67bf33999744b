package console

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
)

func webhookPath(id shop.ID) string { return settingsPath + "/webhooks/" + id.String() }

// hostOf is what may be logged of a webhook's address: the rest may hold a token.
func hostOf(address string) string {
	parsed, _ := url.Parse(address)
	return orZero(parsed).Host
}

func (c *console) webhookRoutes() {
	c.page("/settings/webhooks", func(v *visit) (templ.Component, error) {
		webhooks, err := c.app.Webhooks(v)
		return webhooksPage(v, webhooks.Items), err
	})
	c.page("/settings/webhooks/{id}", func(v *visit) (templ.Component, error) {
		webhook, err := c.app.Webhook(v, v.id())
		if err != nil {
			return nil, err
		}
		deliveries, err := c.app.Deliveries(v, webhook.ID, v.query("after"), pageSize)
		return webhookPage(v, webhook, deliveries), err
	})

	c.actions["add-webhook"] = func(v *visit) (done, error) {
		subscription := shop.Subscription{URL: v.text("url")}
		for _, filter := range v.list("events") {
			subscription.Events = append(subscription.Events, shop.Filter(filter))
		}
		added, err := c.app.AddWebhook(v, &v.Request, subscription)
		return either(err == nil, done{what: "Added a webhook to " + hostOf(added.URL), secret: added.Secret}, done{}), err
	}
	c.actions["delete-webhook"] = func(v *visit) (done, error) {
		webhook, err := c.app.RemoveWebhook(v, idOf(v.subject()))
		return gone(err, "Deleted the webhook to "+hostOf(webhook.URL), settingsPath+"/webhooks")
	}
	c.actions["replay"] = func(v *visit) (done, error) {
		return did(failure(c.app.Replay(v, &v.Request, idOf(v.subject()), shop.Replay{Event: v.text("event")})), "Queued the event "+v.text("event")+" again")
	}
}

func (c *console) keyRoutes() {
	c.page("/settings/keys", func(v *visit) (templ.Component, error) {
		keys, err := c.app.Keys(v)
		if err != nil {
			return nil, err
		}
		operators, err := c.app.Operators(v)
		return keysPage(v, keys, operators), err
	})

	c.actions["create-key"] = func(v *visit) (done, error) {
		secret, err := c.app.CreateKeyOnce(v, &v.Request, sessionCookie.Get(v.r), v.text("name"), auth.Scope(v.text("scope")))
		return either(err == nil, done{what: "Made the key " + v.text("name") + " with the scope " + v.text("scope"), secret: secret}, done{}), err
	}
	c.actions["revoke-key"] = func(v *visit) (done, error) {
		keys, err := c.app.Keys(v)
		at := slices.IndexFunc(keys, func(key *auth.Key) bool { return key.ID == idOf(v.subject()) })
		if at < 0 {
			return done{}, err
		}
		return gone(c.app.RevokeKey(v, keys[at].ID), "Revoked the key "+keys[at].Name, "")
	}
}
