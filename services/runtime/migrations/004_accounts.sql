-- This service's copy of the feed of account changes. All its shards share it. See directory.py.
CREATE TABLE known_accounts (
    id BIGINT PRIMARY KEY,
    key TEXT NOT NULL,
    revision BIGINT NOT NULL,
    account BYTEA NOT NULL,
    supervised BIGINT NOT NULL
);

CREATE INDEX known_accounts_supervised ON known_accounts (supervised);
CREATE INDEX known_accounts_by_key ON known_accounts (key, revision);

-- How far each shard has read that feed, and the numbers of its probes. See account_follower.py.
CREATE TABLE account_cursors (
    shard TEXT PRIMARY KEY,
    revision BIGINT NOT NULL,
    asked BIGINT NOT NULL,
    answered BIGINT NOT NULL
);
