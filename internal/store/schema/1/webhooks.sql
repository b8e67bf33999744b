CREATE TABLE IF NOT EXISTS webhooks (
  id         {{.ID}},
  created_at BIGINT NOT NULL,
  url        {{.Text}} NOT NULL,
  events     {{.Text}} NOT NULL,
  secret     {{.Text}} NOT NULL
);

CREATE TABLE IF NOT EXISTS deliveries (
  id          {{.ID}},
  webhook_id  BIGINT NOT NULL,
  event_id    {{.Key}} NOT NULL,
  event_type  {{.Key}} NOT NULL,
  sent_at     BIGINT NOT NULL,
  duration_ms BIGINT NOT NULL,
  status      BIGINT NOT NULL,
  failure     {{.Text}} NOT NULL
);
CREATE INDEX {{.IfNew}} deliveries_by_webhook ON deliveries (webhook_id);

-- The kinds of task that some node has lately been set up to do: mail, and the stream.
CREATE TABLE IF NOT EXISTS outlets (
  kind    {{.Key}} NOT NULL PRIMARY KEY,
  seen_at BIGINT NOT NULL
){{.Clustered}};
