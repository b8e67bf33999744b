package auth

// A Caller is whoever sent a request. The zero Caller is nobody.
type Caller struct {
	// Name keeps one caller's idempotency keys apart from another's.
	Name string

	// Scope is that of an operator's key.
	Scope Scope
}

// Caller returns the bearer of the key.
func (k *Key) Caller() Caller { return Caller{Name: "key " + string(k.Hash), Scope: k.Scope} }
