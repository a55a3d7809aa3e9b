-- Whose character it is, as a name can pass to a new account. 0 if it was saved without one.
ALTER TABLE characters ADD COLUMN account BIGINT NOT NULL DEFAULT 0;
