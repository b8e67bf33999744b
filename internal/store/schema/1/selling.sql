-- cart and unpaid are JSON. keep_until is 0 but for guests.
CREATE TABLE IF NOT EXISTS shoppers (
  id            {{.Key}} NOT NULL PRIMARY KEY,
  keep_until    BIGINT NOT NULL,
  cart          {{.Text}} NOT NULL,
  unpaid        {{.Text}} NOT NULL,
  last_checkout BIGINT NOT NULL
){{.Clustered}};
CREATE INDEX {{.IfNew}} shoppers_by_idleness ON shoppers (keep_until);

-- code is in capitals. batch is 0 for a coupon that was made alone.
CREATE TABLE IF NOT EXISTS coupons (
  code   {{.Key}} NOT NULL PRIMARY KEY,
  batch  BIGINT NOT NULL,
  coupon {{.Text}} NOT NULL
){{.Clustered}};
CREATE INDEX {{.IfNew}} coupons_by_batch ON coupons (batch, code);

-- Orders never read this table: each variant carries a copy of its terms.
CREATE TABLE IF NOT EXISTS sales (
  id        {{.ID}},
  terms     {{.Text}} NOT NULL,
  ran_until BIGINT NOT NULL DEFAULT 0
);

-- What orders have claimed of coupons, sales and buyers' allowances.
CREATE TABLE IF NOT EXISTS tallies (
  tally   {{.Key}} NOT NULL PRIMARY KEY,
  claimed BIGINT NOT NULL
){{.Clustered}};
