package store

import (
	"context"
	"database/sql"
	"time"

	"doorbuster/internal/shop"
)

var rooms = table[shop.ID, shop.Room]{
	name:    "rooms",
	columns: "sale, ends_at, state",
	fields:  func(r *shop.Room) []any { return []any{&r.Sale, millis{&r.Rules.EndsAt}, asJSON(r)} },
	key:     func(r *shop.Room) shop.ID { return r.Sale },
}

var tickets = table[shop.Digest, shop.Ticket]{
	name:    "tickets",
	columns: "digest, sale, change_number, number, used",
	fields:  func(t *shop.Ticket) []any { return []any{binary{&t.Key}, &t.Sale, &t.Change, &t.Number, &t.Used} },
	key:     func(t *shop.Ticket) shop.Digest { return t.Key },
}

// Room returns a sale's queue as last committed.
func (db *DB) Room(ctx context.Context, sale shop.ID) (*shop.Room, error) {
	return rooms.get(ctx, db, sale, shop.NoRoom(sale))
}

// Rooms returns the rooms of sales that have not ended.
func (db *DB) Rooms(ctx context.Context, now time.Time) ([]*shop.Room, error) {
	return rooms.find(ctx, db, "WHERE ends_at > ?", now.UnixMilli())
}

// Tickets returns up to limit tickets of a sale, in the order of their last changes, starting after the given one.
func (db *DB) Tickets(ctx context.Context, sale shop.ID, afterChange int64, limit int) ([]*shop.Ticket, error) {
	return tickets.find(ctx, db, "WHERE sale = ? AND change_number > ? ORDER BY change_number LIMIT ?", sale, afterChange, limit)
}

// PruneTickets deletes the tickets of sales that ended before a time.
func (db *DB) PruneTickets(ctx context.Context, before time.Time) error {
	const query = "SELECT digest FROM rooms CROSS JOIN tickets WHERE ends_at < ? AND tickets.sale = rooms.sale LIMIT ?"
	for {
		var keys []shop.Digest
		err := db.read(ctx, query, []any{before.UnixMilli(), pruneStep}, func(rows *sql.Rows) error {
			keys = append(keys, "")
			return rows.Scan(binary{&keys[len(keys)-1]})
		})
		if err != nil || len(keys) == 0 {
			return err
		}
		if err := db.write(tickets.delete(&db.dialect, keys...)); err != nil {
			return err
		}
	}
}
