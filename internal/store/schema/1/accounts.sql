-- One row. signer signs shoppers' tokens; the first node to start chooses it.
CREATE TABLE IF NOT EXISTS token_signer (
  id     {{.ID}},
  signer {{.Text}} NOT NULL
);
