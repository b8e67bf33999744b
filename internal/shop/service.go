package shop

// Services are the accounts elsewhere that an operator has set up in the console.
// They hold secrets, and so are no part of the [Settings], which are shown and copied freely.
type Services struct {
	Stripe    StripeAccount    `json:"stripe"`
	Mail      MailAccount      `json:"mail"`
	Challenge ChallengeAccount `json:"challenge"`
}

// A StripeAccount takes card payments.
type StripeAccount struct{ Key, WebhookSecret string }

// A MailAccount is at an SMTP server. Its URL holds the password.
type MailAccount struct{ URL, From string }

// A ChallengeAccount is at a service that tells people from bots.
type ChallengeAccount struct{ Service, SiteKey, Secret string }
