CREATE INDEX {{.IfNew}} products_by_status ON products (status, handle);
CREATE INDEX {{.IfNew}} products_by_category ON products (status, category, handle);

-- The search index: a row for each of products.terms. shared is that of a shop.Term.
CREATE TABLE IF NOT EXISTS product_terms (
  status {{.Word}} NOT NULL,
  term   {{.Key}} NOT NULL,
  handle {{.Key}} NOT NULL,
  shared SMALLINT NOT NULL,
  PRIMARY KEY (status, term, handle)
){{.Clustered}};

CREATE TABLE IF NOT EXISTS categories (
  name     {{.Key}} NOT NULL,
  status   {{.Word}} NOT NULL,
  products BIGINT NOT NULL,
  PRIMARY KEY (name, status)
){{.Clustered}};

CREATE TABLE IF NOT EXISTS images (
  id         {{.Key}} NOT NULL PRIMARY KEY,
  media_type {{.Word}} NOT NULL,
  bytes      BIGINT NOT NULL,
  content    {{.Blob}} NOT NULL
);

-- expires_at is 0 unless the shopper is a guest.
CREATE TABLE IF NOT EXISTS wishlists (
  shopper    {{.Key}} NOT NULL PRIMARY KEY,
  expires_at BIGINT NOT NULL,
  wishes     {{.Text}} NOT NULL
);
CREATE INDEX {{.IfNew}} wishlists_by_expiry ON wishlists (expires_at);
