package store

import (
	"context"
	"errors"
	"fmt"
)

// IsScratch reports whether a database is new, or holds a shop that is marked
// as scratch. It does not migrate, so one that is neither is left as it was.
func IsScratch(ctx context.Context, name string) (scratch bool, err error) {
	db, err := openUnmigrated(ctx, name, true)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	countTables := "SELECT COUNT(*) FROM sqlite_schema"
	if IsMySQL(name) {
		countTables = "SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE()"
	}
	var tables int
	if err := db.readers.QueryRowContext(ctx, countTables).Scan(&tables); err != nil {
		return false, fmt.Errorf("open %s: %w", db.Name, err)
	}
	if tables == 0 {
		return true, nil
	}
	profile, err := db.Profile(ctx)
	if err != nil {
		return false, fmt.Errorf("%s is not empty, and holds no shop that can be read: %w", db.Name, err)
	}
	return profile.Scratch, nil
}
