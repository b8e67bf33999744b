package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// sessionSettings are set on every connection, because a server's own defaults may be anything.
func sessionSettings() map[string]string {
	return map[string]string{
		"autocommit":             "1", // or a reader would keep its first snapshot
		"completion_type":        "'NO_CHAIN'",
		"default_storage_engine": "InnoDB",
		// From 200 keys on, MySQL would go by statistics, which a rush outruns, and may then scan the table.
		"eq_range_index_dive_limit": "0",
		"max_execution_time":        "0", // an export or an audit may take an hour
		"sql_auto_is_null":          "0",
		"sql_big_selects":           "1",
		"sql_mode":                  "'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'",
		"sql_safe_updates":          "0",
		"sql_select_limit":          "18446744073709551615",
		"time_zone":                 "'+00:00'",
		"transaction_isolation":     "'REPEATABLE-READ'",
		"unique_checks":             "1",
	}
}

// minPacketBytes holds the largest image, and the largest trip of a batch.
const minPacketBytes = 16 << 20

// serverOnly returns a config for asking a server what it is. The database may not exist yet, and the settings may be unknown to it.
func serverOnly(base *mysql.Config) *mysql.Config {
	config := base.Clone()
	config.DBName, config.Params = "", map[string]string{"autocommit": "1"}
	return config
}

// prepareServer refuses a server that a shop cannot rely on, tells config its packet limit, and creates the database.
func prepareServer(ctx context.Context, config *mysql.Config, create bool) error {
	server, err := connect(serverOnly(config), nil)
	if err != nil {
		return err
	}
	defer server.Close()
	if err := checkVersion(ctx, server); err != nil {
		return err
	}

	var exists int
	var sync durability
	err = server.QueryRowContext(ctx, "SELECT (SELECT COUNT(*) FROM information_schema.schemata WHERE schema_name = ?), @@max_allowed_packet, "+durabilityColumns,
		config.DBName).Scan(&exists, &config.MaxAllowedPacket, &sync.flushLog, &sync.binlog, &sync.syncBinlog)
	switch err = cmp.Or(err, sync.check()); {
	case err != nil:
		return err
	case config.MaxAllowedPacket < minPacketBytes:
		return fmt.Errorf("max_allowed_packet is %d, too small for an image or a large batch; set it to %d or more", config.MaxAllowedPacket, minPacketBytes)
	case exists > 0:
		return nil
	case !create:
		return errors.New("no database of that name")
	}
	_, err = server.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS `"+config.DBName+"` CHARACTER SET utf8mb4")
	return err
}

func checkVersion(ctx context.Context, server *sql.DB) error {
	var version string
	switch err := server.QueryRowContext(ctx, "SELECT VERSION()").Scan(&version); {
	case err != nil:
		return err
	case strings.Contains(version, "MariaDB"):
		return fmt.Errorf("this server is MariaDB (%s), which Doorbuster does not support; use MySQL 8.4, or a SQLite file", version)
	case strings.HasPrefix(version, "5."):
		return fmt.Errorf("this server is MySQL %s, which is too old for Doorbuster; use MySQL 8.4", version)
	}
	return nil
}
