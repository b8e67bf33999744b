package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"text/template"

	"github.com/pressly/goose/v3"
)

// schema holds a folder of templates for each migration, numbered from 1.
//
// MySQL cannot roll back a schema change, so every statement must be safe to
// run again after a crash. Times are milliseconds since 1970. There are no
// foreign keys: checking one would wait for the locked variant.
//
//go:embed schema
var schema embed.FS

// rewrites lists what a migration does to stored rows once its SQL has run, in order, with no other
// node migrating. After a crash all of it runs again, so a step must leave alone what it has already done.
func (db *DB) rewrites(version int64) []func(context.Context) error {
	return map[int64][]func(context.Context) error{
		2: {
			db.reindexProducts,
			db.settleAfterwards,
			db.makeOperatorsOwners,
			db.recountClaims,
			db.countRefundedUnits,
		},
	}[version]
}

func (db *DB) migrate(ctx context.Context) error {
	folders, err := schema.ReadDir("schema")
	if err != nil {
		return err
	}
	migrations := make([]*goose.Migration, len(folders))
	for i := range migrations {
		version := int64(i + 1)
		up := func(ctx context.Context, conn *sql.DB) error { return db.migrateTo(ctx, conn, version) }
		migrations[i] = goose.NewGoMigration(version, &goose.GoFunc{RunDB: up}, nil)
	}
	return db.engine.alone(ctx, func(conn *sql.DB) error {
		provider, err := goose.NewProvider(goose.Dialect(db.goose), conn, nil,
			goose.WithGoMigrations(migrations...), goose.WithDisableGlobalRegistry(true), goose.WithTableName("migrations"))
		if err != nil {
			return err
		}
		stored, known, err := provider.GetVersions(ctx)
		if err != nil {
			return err
		}
		if stored > known {
			return fmt.Errorf("a newer release wrote this database (schema %d; this one knows %d); upgrade Doorbuster", stored, known)
		}
		if stored > 0 && stored < known {
			logOf(ctx).Warn("upgrading the database, which takes a while in a large shop; the earlier release will not open it", "database", db.Name, "from", stored, "to", known)
		}
		_, err = provider.Up(ctx)
		return err
	})
}

func (db *DB) migrateTo(ctx context.Context, conn *sql.DB, version int64) error {
	files, err := fs.Glob(schema, fmt.Sprintf("schema/%d/*.sql", version))
	if err != nil {
		return err
	}
	var script strings.Builder
	for _, file := range files {
		source, err := template.ParseFS(schema, file)
		if err != nil {
			return err
		}
		if err := source.Execute(&script, db.dialect); err != nil {
			return err
		}
	}
	for statement := range strings.SplitSeq(strings.TrimSpace(script.String()), ";\n") {
		if statement == "" {
			continue
		}
		if _, err := conn.ExecContext(ctx, statement); err != nil && !db.engine.alreadyThere(err) {
			return fmt.Errorf("%w, in %s", err, statement)
		}
	}
	for _, rewrite := range db.rewrites(version) {
		if err := rewrite(ctx); err != nil {
			return err
		}
	}
	return nil
}
