CREATE TABLE IF NOT EXISTS products (
  handle      {{.Key}} NOT NULL PRIMARY KEY,
  id          BIGINT NOT NULL,
  status      {{.Word}} NOT NULL,
  category    {{.Key}} NOT NULL,
  terms       {{.Blob}} NOT NULL,
  title       {{.Text}} NOT NULL,
  created_at  BIGINT NOT NULL,
  options     {{.Text}} NOT NULL,
  choices     {{.Text}} NOT NULL,
  images      {{.Text}} NOT NULL,
  description {{.Text}} NOT NULL
);

-- The SKU is the primary key so that a batch can lock its variants without
-- looking them up first.
CREATE TABLE IF NOT EXISTS variants (
  sku       {{.Key}} NOT NULL PRIMARY KEY,
  product   {{.Key}} NOT NULL,
  title     {{.Text}} NOT NULL,
  active    BOOLEAN NOT NULL,
  price     BIGINT NOT NULL,
  available BIGINT NOT NULL,
  held      BIGINT NOT NULL,
  sold      BIGINT NOT NULL,
  received  BIGINT NOT NULL,
  movements BIGINT NOT NULL,
  offers    {{.Text}} NOT NULL
){{.Clustered}};

-- Places: 0 outside, 1 available, 2 held, 3 sold. order_id is 0 without an order.
-- A row that holds several movements lists them in parts, as JSON: see run in movement.go.
CREATE TABLE IF NOT EXISTS movements (
  sku        {{.Key}} NOT NULL,
  number     BIGINT NOT NULL,
  moved_at   BIGINT NOT NULL,
  quantity   BIGINT NOT NULL,
  from_place TINYINT NOT NULL,
  to_place   TINYINT NOT NULL,
  order_id   BIGINT NOT NULL,
  parts      {{.Text}} NOT NULL DEFAULT (''),
  PRIMARY KEY (sku, number)
){{.Clustered}};
