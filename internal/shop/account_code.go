package shop

// AccountMail is what an account remembers of the mail that it was sent.
type AccountMail struct{}
