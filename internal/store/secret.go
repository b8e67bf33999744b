package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
)

const selectSigner = "SELECT signer FROM token_signer WHERE id = 1"

// secrets is everything that a shop stores encrypted. It is all under one key,
// so a key that decrypts the signer decrypts the rest.
type secrets struct {
	signer   shop.Encrypted
	services shop.StoredServices
	webhooks []*shop.Webhook
	staff    *shop.Staff

	clearServices string // the row's text, which in format 1 is the JSON of a shop.Services
}

func (s *secrets) all() []*shop.Encrypted {
	all := []*shop.Encrypted{&s.signer, &s.services.Accounts}
	for _, webhook := range s.webhooks {
		all = append(all, &webhook.EncryptedSecret)
	}
	for _, operator := range s.staff.Operators {
		if operator.HasAuthenticator() {
			all = append(all, &operator.TwoStep.Secret)
		}
	}
	return all
}

// rewriteSecrets changes all secrets in one commit, with the statements that change returns.
func (db *DB) rewriteSecrets(change func(*secrets) ([]statement, error)) error {
	return db.transact(func(session session) ([]statement, error) {
		var s secrets
		allWebhooks := plain(webhooks.selectFrom() + " ORDER BY id")
		allWebhooks.scan = webhooks.scanner(func(w *shop.Webhook) { s.webhooks = append(s.webhooks, w) })
		team := plain(staff.selectFrom()+" WHERE id = ?"+db.forUpdate, shop.StaffID)
		team.scan = staff.scanner(func(row *shop.Staff) { s.staff = row })
		if err := session.query([]statement{
			team, plain(selectDocument+db.forUpdate, shop.ServicesID).scanning(&s.clearServices), plain(selectSigner).scanning(&s.signer), allWebhooks,
		}); err != nil {
			return nil, db.fault(err)
		}
		if s.staff == nil {
			return nil, errLostDocument
		}
		if err := json.Unmarshal([]byte(s.clearServices), &s.services); err != nil {
			return nil, err
		}
		script, err := change(&s)
		return append(script,
			plain("INSERT INTO token_signer (id, signer) VALUES (1, ?)"+db.orReplace([]string{"signer"}), s.signer),
			staff.upsert(&db.dialect, s.staff),
			services.upsert(&db.dialect, &s.services),
			webhooks.upsert(&db.dialect, s.webhooks...),
		), err
	})
}

func (db *DB) storedSigner(ctx context.Context) (signer shop.Encrypted, err error) {
	err = db.read(ctx, selectSigner, nil, func(rows *sql.Rows) error { return rows.Scan(&signer) })
	return signer, err
}

// useSecrets finds the shop's key and checks it. It is the first to do so that encrypts the secrets.
func (db *DB) useSecrets(ctx context.Context) error {
	signer, err := db.storedSigner(ctx)
	if err != nil {
		return err
	}
	if err := db.findKey(ctx, !auth.IsEncrypted(signer)); err != nil {
		return err
	}
	if !auth.IsEncrypted(signer) {
		if err := db.rewriteSecrets(db.encryptFirst); err != nil {
			return err
		}
		if file := db.KeyFile(); signer != "" && file != "" {
			logOf(ctx).Warn("the shop's secrets are now encrypted; keep a copy of the key file, apart from the backups", "file", file)
		}
	}
	if _, err := db.Signer(ctx); errors.Is(err, auth.ErrWrongSecretKey) {
		return db.wrongKey(ctx)
	} else if err != nil {
		return err
	}
	return db.finishVacuum(ctx)
}

// encryptFirst gives a new shop its secrets, and encrypts those that format 1 stored in clear.
func (db *DB) encryptFirst(s *secrets) (script []statement, err error) {
	switch {
	case auth.IsEncrypted(s.signer):
		return nil, nil // another node came first
	case s.signer == "":
		s.signer = shop.Encrypted(auth.NewSigner())
	case db.File() != "":
		script = append(script, plain("INSERT INTO unfinished_vacuum (id) VALUES (1)"))
	}
	var accounts shop.Services
	if err := json.Unmarshal([]byte(s.clearServices), &accounts); err != nil {
		return nil, err
	}
	s.services = shop.StoredServices{Accounts: shop.Encrypted(s.clearServices), Names: accounts.Names()}
	for _, secret := range s.all() {
		*secret = db.cipher.Encrypt(string(*secret))
	}
	return script, nil
}

// finishVacuum rewrites a SQLite file and empties its log: free pages and old frames still hold the clear text.
func (db *DB) finishVacuum(ctx context.Context) error {
	if due, err := db.count(ctx, "unfinished_vacuum"); err != nil || due == 0 || db.File() == "" {
		return err
	}
	return db.engine.alone(ctx, func(*sql.DB) error {
		return db.onOwnConnection(func(conn *sql.DB) error {
			if _, err := conn.ExecContext(ctx, "VACUUM"); err != nil {
				return fmt.Errorf("rewrite the file without its secrets in clear, which needs free disk of twice its size: %w", err)
			}
			var busy bool
			if err := conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int)); err != nil || busy {
				return err // a reader in another process holds the old pages; the next start tries again
			}
			_, err := conn.ExecContext(ctx, "DELETE FROM unfinished_vacuum")
			return err
		})
	})
}

// reencrypt brings secrets that were copied from another database under this one's key.
func (db *DB) reencrypt(from *auth.Cipher) error {
	return db.rewriteSecrets(func(s *secrets) ([]statement, error) {
		for _, secret := range s.all() {
			text, err := from.Decrypt(*secret)
			if err != nil {
				return nil, err
			}
			*secret = db.cipher.Encrypt(text)
		}
		return nil, nil
	})
}

// Encrypt returns a secret as a command may store it.
func (db *DB) Encrypt(secret string) shop.Encrypted { return db.cipher.Encrypt(secret) }

// Decrypt undoes Encrypt.
func (db *DB) Decrypt(stored shop.Encrypted) (string, error) { return db.cipher.Decrypt(stored) }

// Signer returns the secret that signs tokens and private links.
func (db *DB) Signer(ctx context.Context) (auth.Signer, error) {
	stored, err := db.storedSigner(ctx)
	if err != nil {
		return nil, err
	}
	signer, err := db.cipher.Decrypt(stored)
	return auth.Signer(signer), err
}
