package app

import "doorbuster/internal/shop"

// A Page is part of a list.
type Page[T any] struct {
	Items []T     `json:"items"`
	Next  *string `json:"next" doc:"Send as after to get the next page. Null on the last."`
}

// pageOf makes a page from a query for one more row than its limit.
func pageOf[T any](rows []T, limit int, cursor func(T) string) Page[T] {
	if len(rows) <= limit {
		return Page[T]{Items: rows}
	}
	return Page[T]{Items: rows[:limit], Next: new(cursor(rows[limit-1]))}
}

// parseCursor reads the cursor of a list that is in id order. The first page has none.
func parseCursor(after string) (shop.ID, error) {
	if after == "" {
		return 0, nil
	}
	id, err := shop.ParseID(after)
	if err != nil {
		return 0, shop.Invalid("after must be the next of an earlier page")
	}
	return id, nil
}
