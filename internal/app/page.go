package app

import (
	"doorbuster/internal/paging"
	"doorbuster/internal/shop"
)

// A Page is part of a list.
type Page[T any] = paging.Page[T]

func pageOf[T any](rows []T, limit int, cursor func(T) string) Page[T] {
	return paging.Of(rows, limit, cursor)
}

func parseCursor(after string) (shop.ID, error) { return paging.ParseID(after) }

func orderCursor(o *shop.Order) string { return o.ID.String() }
