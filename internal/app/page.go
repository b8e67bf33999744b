package app

import "doorbuster/internal/paging"

// A Page is part of a list.
type Page[T any] = paging.Page[T]
