-- Payments and refunds are guarded by their order's lock, and read by their order.
-- link is JSON: what it takes to make and to end the page at the gateway.
CREATE TABLE IF NOT EXISTS payments (
  order_id   BIGINT NOT NULL,
  id         BIGINT NOT NULL,
  method     {{.Word}} NOT NULL,
  status     {{.Word}} NOT NULL,
  amount     BIGINT NOT NULL,
  currency   {{.Word}} NOT NULL,
  refunded   BIGINT NOT NULL,
  surplus    BOOLEAN NOT NULL,
  created_at BIGINT NOT NULL,
  session    {{.Key}} NOT NULL,
  intent     {{.Key}} NOT NULL,
  link       {{.Text}} NOT NULL,
  PRIMARY KEY (order_id, id)
){{.Clustered}};
CREATE INDEX {{.IfNew}} payments_by_intent ON payments (intent);

-- payment_id is 0 if the order cost nothing. items is JSON.
CREATE TABLE IF NOT EXISTS refunds (
  order_id   BIGINT NOT NULL,
  id         BIGINT NOT NULL,
  payment_id BIGINT NOT NULL,
  status     {{.Word}} NOT NULL,
  reason     {{.Word}} NOT NULL,
  amount     BIGINT NOT NULL,
  restock    BOOLEAN NOT NULL,
  created_at BIGINT NOT NULL,
  reference  {{.Key}} NOT NULL,
  spent_keys BIGINT NOT NULL,
  items      {{.Text}} NOT NULL,
  PRIMARY KEY (order_id, id)
){{.Clustered}};

-- The leaky buckets through which all nodes call a gateway. free_at is the end of the last turn taken.
CREATE TABLE IF NOT EXISTS paces (
  bucket  {{.Key}} NOT NULL PRIMARY KEY,
  free_at BIGINT NOT NULL
){{.Clustered}};
