package auth

import "doorbuster/internal/shop"

// A Caller is whoever sent a request. The zero Caller is nobody.
type Caller struct {
	// Name keeps one caller's idempotency keys apart from another's.
	Name string

	// Scope is that of an operator's key.
	Scope Scope

	// Shopper is the bearer of a shopper's token.
	Shopper shop.ShopperID

	// Verified says that the shopper has proved their email address, or is a
	// customer for whom the operator vouches.
	Verified bool

	// FormerName is the Name of the guest who signed in, whose idempotency keys still count.
	FormerName string
}

// Caller returns the bearer of the key.
func (k *Key) Caller() Caller { return Caller{Name: "key " + string(k.Hash), Scope: k.Scope} }

// ShopperCaller returns a shopper, whose Name is the same under each of their tokens.
func ShopperCaller(shopper shop.ShopperID) Caller {
	return Caller{Name: string(shopper), Shopper: shopper}
}
