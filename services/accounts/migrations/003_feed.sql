-- The feed of changes: each account's latest state. A row is to outlive its account's deletion.
CREATE TABLE feed (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    revision BIGINT NOT NULL,
    revoked BIGINT NOT NULL,
    banned BIGINT NOT NULL,
    deleted BIGINT NOT NULL
);

CREATE UNIQUE INDEX feed_by_revision ON feed (revision);

INSERT INTO feed SELECT id, name, id, 0, banned, 0 FROM accounts JOIN names USING (key);

-- The shards that have read the whole feed, and wait for the next change.
CREATE TABLE followers (
    shard TEXT PRIMARY KEY,
    revision BIGINT NOT NULL
);
