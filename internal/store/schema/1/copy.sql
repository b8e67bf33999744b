-- Has a row while a copy is filling this database, which nothing else may then open.
CREATE TABLE IF NOT EXISTS unfinished_copy (
  id {{.ID}}
);
