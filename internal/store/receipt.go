package store

import "doorbuster/internal/shop"

var receipts = table[shop.Digest, shop.Receipt]{
	name:    "receipts",
	columns: "digest, id, request, result",
	fields:  func(r *shop.Receipt) []any { return []any{binary{&r.Key}, &r.ID, binary{&r.Request}, &r.Result} },
	key:     func(r *shop.Receipt) shop.Digest { return r.Key },
}
