CREATE TABLE IF NOT EXISTS rooms (
  sale    {{.ID}},
  ends_at BIGINT NOT NULL,
  state   {{.Text}} NOT NULL
);
CREATE INDEX {{.IfNew}} rooms_by_end ON rooms (ends_at);

-- Tickets change only under their room's lock, so changes commit in the order of their numbers.
CREATE TABLE IF NOT EXISTS tickets (
  digest        {{.Digest}} NOT NULL PRIMARY KEY,
  sale          BIGINT NOT NULL,
  change_number BIGINT NOT NULL,
  number        BIGINT NOT NULL,
  used          BOOLEAN NOT NULL
){{.Clustered}};
CREATE INDEX {{.IfNew}} tickets_by_change ON tickets (sale, change_number);
