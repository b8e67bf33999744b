package api

import (
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
)

// An audience is who may call a route. The zero audience is anyone.
type audience struct {
	scope    auth.Scope // operators whose key covers it
	shoppers bool
}

func anyone() audience { return audience{} }

func operators(scope auth.Scope) audience { return audience{scope: scope} }

func shoppers() audience { return audience{shoppers: true} }

func shoppersOr(scope auth.Scope) audience { return audience{scope: scope, shoppers: true} }

func (a audience) admit(caller auth.Caller) error {
	switch {
	case a == anyone(), a.shoppers && caller.Shopper != "", a.scope != "" && caller.Scope.Covers(a.scope):
		return nil
	case caller == auth.Caller{}:
		return shop.Refuse(shop.CodeUnauthorized, "this needs %s, sent as Authorization: Bearer", a)
	}
	return shop.Refuse(shop.CodeForbidden, "this needs %s", a)
}

func (a audience) String() string {
	var credentials []string
	if a.shoppers {
		credentials = append(credentials, "a shopper's token")
	}
	if a.scope != "" {
		credentials = append(credentials, "a key with the scope "+string(a.scope))
	}
	return strings.Join(credentials, " or ")
}

func (a audience) document(op *huma.Operation) {
	if a != anyone() {
		op.Security = []map[string][]string{{bearer: {}}}
		op.Description = strings.TrimSpace(op.Description + "\n\nNeeds " + a.String() + ".")
	}
}
