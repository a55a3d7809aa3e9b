-- Deleted accounts, each with the newest id that can be its own. See erasures.py.
CREATE TABLE erasures (
    account BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    newest BIGINT NOT NULL,
    is_done BIGINT NOT NULL
);

CREATE INDEX mailboxes_by_sender ON mailboxes (sender, id);
CREATE INDEX roster_by_contact ON roster (contact);

-- Who set the subject. Where it is empty, the subject counts as the owner's.
ALTER TABLE rooms ADD COLUMN subject_author TEXT NOT NULL DEFAULT '';

-- Guests who have registered, so that a reply to the old name still arrives.
CREATE TABLE former_guests (
    address TEXT PRIMARY KEY,
    guest TEXT NOT NULL
);
CREATE INDEX former_guests_by_guest ON former_guests (guest);
