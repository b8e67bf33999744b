-- A claimed task's due_at is the end of its lease, so one index finds both what
-- is waiting and what a dead node left behind.
CREATE TABLE IF NOT EXISTS tasks (
  id         {{.ID}},
  kind       {{.Key}} NOT NULL,
  due_at     BIGINT NOT NULL,
  lease      BIGINT NOT NULL,
  attempts   BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  order_id   BIGINT NOT NULL,
  subject    {{.Text}} NOT NULL,
  last_error {{.Text}} NOT NULL,
  data       {{.Text}} NOT NULL
);
CREATE INDEX {{.IfNew}} tasks_by_due ON tasks (kind, due_at);

CREATE TABLE IF NOT EXISTS attention (
  id         {{.ID}},
  kind       {{.Key}} NOT NULL,
  can_retry  BOOLEAN NOT NULL,
  attempts   BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  order_id   BIGINT NOT NULL,
  subject    {{.Text}} NOT NULL,
  message    {{.Text}} NOT NULL,
  data       {{.Text}} NOT NULL
);
