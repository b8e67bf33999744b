package shop

import "time"

const (
	maxBreakerOrders = 200

	// A reset is kept until every node must have seen it.
	resetLifetime = time.Minute
)

// A BreakerOrder is the operator's last word on a breaker, for every node to obey.
type BreakerOrder struct {
	ID      ID        `json:"id"`
	Tripped bool      `json:"tripped"`
	At      time.Time `json:"at"`
}

// BreakerOrders are by the breaker's name. The map is replaced, never changed.
type BreakerOrders map[string]BreakerOrder

// SetBreaker trips or resets a breaker.
type SetBreaker struct {
	Name string
	Trip bool
}

func (s SetBreaker) Validate() error { return requireLine("name", s.Name, MaxKeyBytes) }

func (SetBreaker) Needs(keys *Keys) { keys.Profile() }

func (s SetBreaker) Apply(book *Book) (struct{}, error) {
	profile, orders := book.profile(), BreakerOrders{}
	for name, order := range profile.Breakers {
		if order.Tripped || book.Now.Sub(order.At) < resetLifetime {
			orders[name] = order
		}
	}
	if s.Trip && len(orders) >= maxBreakerOrders {
		return struct{}{}, Refuse(CodeLimitReached, "%d breakers are tripped or were just reset, which is the most", len(orders))
	}
	orders[s.Name] = BreakerOrder{ID: book.newID(), Tripped: s.Trip, At: book.Now}
	profile.Breakers = orders
	book.editCatalog()
	return struct{}{}, nil
}
