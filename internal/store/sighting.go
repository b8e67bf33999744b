package store

import (
	"context"
	"time"
)

// A Sighting is when some node last saw something.
type Sighting struct {
	What   string
	At     time.Time
	Detail string
}

var sightings = table[string, Sighting]{
	name:    "sightings",
	columns: "what, seen_at, detail",
	fields:  func(s *Sighting) []any { return []any{&s.What, millis{&s.At}, &s.Detail} },
	key:     func(s *Sighting) string { return s.What },
}

// Sight saves a sighting over the one before.
func (db *DB) Sight(s Sighting) error { return db.write(sightings.upsert(&db.dialect, &s)) }

// Sighting returns the last of its kind, whose time is zero if there has been none.
func (db *DB) Sighting(ctx context.Context, what string) (Sighting, error) {
	found, err := sightings.get(ctx, db, what, nil)
	if found == nil {
		return Sighting{What: what}, err
	}
	return *found, err
}
