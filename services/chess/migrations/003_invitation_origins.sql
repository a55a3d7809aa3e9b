-- The same for the invitations that one network address has sent to one player.
-- See rules/invitations.py.
ALTER TABLE invitations ADD COLUMN origin BIGINT NOT NULL DEFAULT 0;
