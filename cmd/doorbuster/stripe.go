package main

import "doorbuster/internal/app"

// stripeFlags connect the shop to a Stripe account.
type stripeFlags struct {
	StripeKey           string `help:"Stripe's secret key. Give it in the environment: other users can see flags." placeholder:"KEY"`
	StripeWebhookSecret string `help:"The signing secret of the shop's webhook endpoint at Stripe. Give it in the environment too." placeholder:"SECRET"`
	StripeURL           string `name:"stripe-url" help:"Where Stripe's API is, to use a stand-in for it." placeholder:"URL"`
}

func (f stripeFlags) stripe() app.StripeConfig {
	return app.StripeConfig{Key: f.StripeKey, WebhookSecret: f.StripeWebhookSecret, URL: f.StripeURL}
}
