-- The one row that describes the shop. starts gives each process its node number.
CREATE TABLE IF NOT EXISTS profile (
  id              {{.ID}},
  catalog_version BIGINT NOT NULL,
  settings        {{.Text}} NOT NULL,
  webhooks        BIGINT NOT NULL DEFAULT 0,
  starts          BIGINT NOT NULL DEFAULT 0
);
INSERT INTO profile (id, catalog_version, settings) VALUES (1, 0, '{}') {{.OrKeep "id"}};

CREATE TABLE IF NOT EXISTS operator_keys (
  id         {{.ID}},
  hash       {{.Digest}} NOT NULL UNIQUE,
  name       {{.Text}} NOT NULL,
  scope      {{.Word}} NOT NULL,
  created_at BIGINT NOT NULL
);
