-- Rows are appended in id order. Only the narrow index takes random inserts.
CREATE TABLE IF NOT EXISTS receipts (
  id      {{.ID}},
  digest  {{.Digest}} NOT NULL UNIQUE,
  request {{.Digest}} NOT NULL,
  result  {{.Text}} NOT NULL
);

-- One row for each attempt to commit, which settles whether a doubtful one did.
CREATE TABLE IF NOT EXISTS batches (
  started_at BIGINT NOT NULL,
  nonce      BIGINT NOT NULL,
  committed  BOOLEAN NOT NULL,
  PRIMARY KEY (started_at, nonce)
){{.Clustered}};

-- One row for each batch: a JSON list of its events. It is waiting until it has been turned into tasks.
CREATE TABLE IF NOT EXISTS outbox (
  id         {{.ID}},
  created_at BIGINT NOT NULL,
  waiting    TINYINT NOT NULL DEFAULT 1,
  events     {{.Text}} NOT NULL
);
CREATE INDEX {{.IfNew}} outbox_by_state ON outbox (waiting);
