ALTER TABLE links ADD COLUMN incarnation BIGINT NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN received_checksum BIGINT NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN sealed_checksum BIGINT NOT NULL DEFAULT 0;

ALTER TABLE outbox ADD COLUMN follows BIGINT NOT NULL DEFAULT 0;
ALTER TABLE outbox ADD COLUMN checksum BIGINT NOT NULL DEFAULT 0;

-- A record (proto/records.py) that the service keeps for as long as the connection is open.
ALTER TABLE connections ADD COLUMN state BYTEA;

-- Messages that a shard has accepted and not yet handled. See waiting.py.
CREATE TABLE waiting (
    shard TEXT NOT NULL,
    number BIGINT NOT NULL,
    queue TEXT NOT NULL,
    conn BIGINT,
    source TEXT NOT NULL,
    due DOUBLE PRECISION NOT NULL,
    message BYTEA NOT NULL,
    PRIMARY KEY (shard, number)
);

-- Shards that were added or removed at run time. A row overrides the service's plan.
CREATE TABLE shard_changes (
    name TEXT PRIMARY KEY,
    status TEXT NOT NULL
);
