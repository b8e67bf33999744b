package store

import (
	"context"
	"database/sql"

	"doorbuster/internal/shop"
)

// Legal returns the terms and the privacy notice, which are empty until they are set.
func (db *DB) Legal(ctx context.Context) (legal shop.Legal, err error) {
	err = db.read(ctx, "SELECT terms, privacy FROM legal WHERE id = ?", []any{shop.ProfileID},
		func(rows *sql.Rows) error { return rows.Scan(&legal.Terms, &legal.Privacy) })
	return legal, err
}

// SetLegal replaces the terms and the privacy notice.
func (db *DB) SetLegal(legal shop.Legal) error {
	return db.write(plain("INSERT INTO legal (id, terms, privacy) VALUES (?, ?, ?) "+db.orReplace([]string{"terms", "privacy"}),
		shop.ProfileID, legal.Terms, legal.Privacy))
}
