-- terms is JSON: the lines and the address, which are only ever read with their order.
-- claims is JSON too, or empty: what the order counts for in tallies.
-- expires_at is 0 unless the order is pending.
CREATE TABLE IF NOT EXISTS orders (
  id         {{.ID}},
  status     {{.Word}} NOT NULL,
  expires_at BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  total      BIGINT NOT NULL,
  refunded   BIGINT NOT NULL,
  email      {{.Key}} NOT NULL,
  terms      {{.Text}} NOT NULL,
  claims     {{.Text}} NOT NULL
);
CREATE INDEX {{.IfNew}} orders_by_status ON orders (status, expires_at);

-- A table, not an index on orders, so that orders without a label pay nothing for it.
CREATE TABLE IF NOT EXISTS order_labels (
  kind     {{.Word}} NOT NULL,
  label    {{.Key}} NOT NULL,
  order_id BIGINT NOT NULL,
  PRIMARY KEY (kind, label, order_id)
){{.Clustered}};
