package auth

import (
	"crypto/rand"
	"strings"

	"doorbuster/internal/shop"
)

// A Code is mailed to an account's address: the account's id, a dash, and a secret.
type Code string

// NewCode returns a random code for an account.
func NewCode(account shop.ID) Code { return Code(account.String() + "-" + rand.Text()) }

// Account returns the id that the code names, or zero.
func (c Code) Account() shop.ID {
	id, _, _ := strings.Cut(c.clean(), "-")
	return shop.IDOf(id)
}

// Hash is what is stored of the code.
func (c Code) Hash() []byte { return []byte(Hash(c.clean())) }

// clean undoes what pasting and typing do to a code.
func (c Code) clean() string { return strings.ToUpper(strings.TrimSpace(string(c))) }
