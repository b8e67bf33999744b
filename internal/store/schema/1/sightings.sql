-- When any node last saw something that doctor asks about.
CREATE TABLE IF NOT EXISTS sightings (
  what    {{.Word}} NOT NULL PRIMARY KEY,
  seen_at BIGINT NOT NULL,
  detail  {{.Text}} NOT NULL
){{.Clustered}};
