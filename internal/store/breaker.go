package store

import (
	"context"

	"doorbuster/internal/guard"
)

const erAccessDenied = 1045

// UseBreakers gives the primary a breaker. It must come before any other use of the DB.
func (db *DB) UseBreakers(breakers *guard.Breakers) {
	db.breakers = breakers
	db.breaker = breakers.For(guard.Dependency{
		Name: "primary", Failures: 3, Effect: "Writes are refused at once. Catalog pages that were shown before stay up.",
	})
}

// Breaker returns the primary's breaker, or nil before UseBreakers.
func (db *DB) Breaker() *guard.Breaker { return db.breaker }

// Probe asks whether the primary answers. It has a connection of its own, so
// that a pool full of reports does not look like a dead server. A SQLite file always does.
func (db *DB) Probe(ctx context.Context) error {
	e, remote := db.engine.(*mysqlEngine)
	if !remote {
		return nil
	}
	err := e.probe.PingContext(ctx)
	if isMySQLError(err, erAccessDenied) {
		return guard.Hopeless(err)
	}
	return err
}
