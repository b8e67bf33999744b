-- A guest's first order and its receipt, which so need no rows of their own. first_order is 0 for everyone else.
ALTER TABLE shoppers ADD COLUMN first_order BIGINT NOT NULL DEFAULT 0;
ALTER TABLE shoppers ADD COLUMN receipt_key {{.Digest}} NOT NULL DEFAULT '';
ALTER TABLE shoppers ADD COLUMN receipt_request {{.Digest}} NOT NULL DEFAULT '';
ALTER TABLE shoppers ADD COLUMN receipt_result {{.Key}} NOT NULL DEFAULT '';
