package store

import (
	"database/sql/driver"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"doorbuster/internal/shop"
)

// These types wrap a pointer to a field that database/sql could not otherwise
// store. Each is both a Scanner and a Valuer, so that a table lists its fields
// once for loading and saving.

// millis stores a time as milliseconds since 1970, and the zero time as 0.
type millis struct{ time *time.Time }

func (m millis) Value() (driver.Value, error) {
	if m.time.IsZero() {
		return int64(0), nil
	}
	return m.time.UnixMilli(), nil
}

func (m millis) Scan(value any) error {
	n, ok := value.(int64)
	if !ok {
		return fmt.Errorf("a time is stored as %T", value)
	}
	if *m.time = (time.Time{}); n != 0 {
		*m.time = time.UnixMilli(n).UTC()
	}
	return nil
}

// binary stores a digest as bytes, not as text.
type binary struct{ digest *shop.Digest }

func (b binary) Value() (driver.Value, error) { return []byte(*b.digest), nil }

func (b binary) Scan(value any) error {
	*b.digest = shop.Digest(bytesOf(value))
	return nil
}

// document stores a value as JSON.
type document[T any] struct{ value *T }

func asJSON[T any](value *T) document[T] { return document[T]{value} }

func (d document[T]) Value() (driver.Value, error) {
	encoded, err := json.Marshal(d.value)
	if err != nil {
		return nil, corrupt{err}
	}
	return string(encoded), nil
}

func (d document[T]) Scan(value any) error { return json.Unmarshal(bytesOf(value), d.value) }

// list stores a list as JSON, and an empty one, which most rows have, as no text at all.
type list[T any] struct{ document[[]T] }

func asList[T any](items *[]T) list[T] { return list[T]{asJSON(items)} }

func (l list[T]) Value() (driver.Value, error) {
	if len(*l.value) == 0 {
		return "", nil
	}
	return l.document.Value()
}

func (l list[T]) Scan(value any) error {
	if len(bytesOf(value)) == 0 {
		return nil
	}
	return l.document.Scan(value)
}

func bytesOf(value any) []byte {
	if text, ok := value.(string); ok {
		return []byte(text)
	}
	bytes, _ := value.([]byte)
	return bytes
}
