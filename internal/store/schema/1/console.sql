-- Small JSON documents that are each changed under their own lock: see document.go.
CREATE TABLE IF NOT EXISTS documents (
  id {{.ID}},
  content {{.Text}} NOT NULL
);

INSERT INTO documents (id, content) VALUES (1, '{}'), (2, '{}'), (3, '{}') {{.OrKeep "id"}};

-- Who changed what.
CREATE TABLE IF NOT EXISTS journal (
  id {{.ID}},
  changed_at BIGINT NOT NULL,
  who {{.Text}} NOT NULL,
  what {{.Text}} NOT NULL
);

-- Each node's recent figures, as JSON, for the live view.
CREATE TABLE IF NOT EXISTS pulses (
  id {{.ID}},
  taken_at BIGINT NOT NULL,
  pulse {{.Text}} NOT NULL
);

-- Payments and refunds by the quarter of an hour, in which every time zone's day begins.
-- Each node adds to a row of its own, and so waits for no other.
CREATE TABLE IF NOT EXISTS takings (
  began_at BIGINT NOT NULL,
  node BIGINT NOT NULL,
  taken BIGINT NOT NULL,
  refunded BIGINT NOT NULL,
  PRIMARY KEY (began_at, node)
){{.Clustered}};

-- The latest report of each sale, as JSON.
CREATE TABLE IF NOT EXISTS reports (
  sale {{.ID}},
  asked_at BIGINT NOT NULL,
  report {{.Text}} NOT NULL
);
