package store

import (
	"context"

	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
)

var operatorKeys = table[shop.ID, auth.Key]{
	name:    "operator_keys",
	columns: "id, hash, name, scope, created_at",
	fields: func(k *auth.Key) []any {
		return []any{&k.ID, binary{&k.Hash}, &k.Name, &k.Scope, millis{&k.CreatedAt}}
	},
	key: func(k *auth.Key) shop.ID { return k.ID },
}

// AddKey stores an operator key, if the shop has room for one. It is safe to repeat.
func (db *DB) AddKey(key *auth.Key) error {
	return db.transact(func(s session) ([]statement, error) {
		var others int
		// The lock on the staff's row guards the count.
		if err := s.query([]statement{
			plain(selectDocument+db.forUpdate, int64(staff)).scanning(new(string)),
			plain("SELECT COUNT(*) FROM operator_keys WHERE id <> ?", key.ID).scanning(&others),
		}); err != nil {
			return nil, db.fault(err)
		}
		if others >= auth.MaxKeys {
			return nil, shop.Refuse(shop.CodeConflict, "the shop has %d keys, which is the most; revoke one", auth.MaxKeys)
		}
		return []statement{operatorKeys.upsert(&db.dialect, key)}, nil
	})
}

// Keys returns every operator key, oldest first.
func (db *DB) Keys(ctx context.Context) ([]*auth.Key, error) {
	return operatorKeys.find(ctx, db, "ORDER BY id")
}

// DeleteKey deletes an operator key.
func (db *DB) DeleteKey(ctx context.Context, id shop.ID) error {
	if _, err := operatorKeys.get(ctx, db, id, shop.Refuse(shop.CodeNotFound, "there is no key %s", id)); err != nil {
		return err
	}
	return db.write(operatorKeys.delete(&db.dialect, id))
}

// Key returns the operator key with a hash, or nil.
func (db *DB) Key(ctx context.Context, hash shop.Digest) (*auth.Key, error) {
	return firstRow(operatorKeys.find(ctx, db, "WHERE hash = ?", []byte(hash)))
}
