package store

import (
	"context"
	"database/sql"
	"sync"
)

// preparedQueries parses each query once for each connection, and keeps it until that is closed.
// Parsing costs SQLite more than finding a few rows does.
type preparedQueries struct {
	db         *sql.DB
	statements sync.Map // a *sql.Stmt, by its text
}

func (p *preparedQueries) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	known, ok := p.statements.Load(query)
	if !ok {
		prepared, err := p.db.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		if known, ok = p.statements.LoadOrStore(query, prepared); ok {
			_ = prepared.Close() // it was never used
		}
	}
	return known.(*sql.Stmt).QueryContext(ctx, args...)
}
