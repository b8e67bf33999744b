-- One row. signer signs shoppers' tokens; the first node to start chooses it.
CREATE TABLE IF NOT EXISTS token_signer (
  id     {{.ID}},
  signer {{.Text}} NOT NULL
);

-- login is the email in lower case. spared is the token that outlived the last password change.
CREATE TABLE IF NOT EXISTS accounts (
  login      {{.Key}} NOT NULL PRIMARY KEY,
  id         BIGINT NOT NULL UNIQUE,
  email      {{.Key}} NOT NULL,
  verified   BOOLEAN NOT NULL,
  created_at BIGINT NOT NULL,
  generation BIGINT NOT NULL,
  spared     {{.Blob}} NOT NULL,
  password   {{.Text}} NOT NULL,
  name       {{.Text}} NOT NULL,
  address    {{.Text}} NOT NULL,
  mail       {{.Text}} NOT NULL
);

-- Rows never change: a session is ended by a revocation, or by its account's generation.
CREATE TABLE IF NOT EXISTS sessions (
  id         {{.ID}},
  token      {{.Digest}} NOT NULL UNIQUE,
  shopper    {{.Key}} NOT NULL,
  login      {{.Key}} NOT NULL,
  generation BIGINT NOT NULL,
  guest      {{.Key}} NOT NULL
);
CREATE INDEX {{.IfNew}} sessions_by_shopper ON sessions (shopper);

CREATE TABLE IF NOT EXISTS revocations (
  id       {{.ID}},
  subject  {{.Digest}} NOT NULL,
  of_guest BOOLEAN NOT NULL,
  heir     {{.Key}} NOT NULL
);
CREATE INDEX {{.IfNew}} revocations_by_subject ON revocations (subject);

CREATE TABLE IF NOT EXISTS last_revocation (
  id      {{.ID}},
  last_id BIGINT NOT NULL
);
INSERT INTO last_revocation (id, last_id) VALUES (1, 0) {{.OrKeep "id"}};
