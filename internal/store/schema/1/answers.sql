-- The outcomes of asynchronous requests. refusal is JSON, and null after a success.
CREATE TABLE IF NOT EXISTS answers (
  id       {{.ID}},
  replayed BOOLEAN NOT NULL,
  refusal  {{.Text}} NOT NULL,
  result   {{.Text}} NOT NULL
);
