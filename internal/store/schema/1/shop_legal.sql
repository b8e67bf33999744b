-- The terms and the privacy notice: one row, once either is written.
CREATE TABLE IF NOT EXISTS legal (
  id      {{.ID}},
  terms   {{.Text}} NOT NULL,
  privacy {{.Text}} NOT NULL
);
