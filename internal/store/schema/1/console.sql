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
