package store

import (
	"context"
	"database/sql"

	"doorbuster/internal/auth"
)

// Signer returns the secret that signs shoppers' tokens, choosing it if the shop has none.
func (db *DB) Signer(ctx context.Context) (signer auth.Signer, err error) {
	read := func() error {
		return db.read(ctx, "SELECT signer FROM token_signer WHERE id = 1", nil, func(rows *sql.Rows) error {
			return rows.Scan((*[]byte)(&signer))
		})
	}
	if err := read(); err != nil || signer != nil {
		return signer, err
	}
	if err := db.write(plain("INSERT INTO token_signer (id, signer) VALUES (1, ?) "+db.OrKeep("id"), string(auth.NewSigner()))); err != nil {
		return nil, err
	}
	err = read()
	return signer, err
}
