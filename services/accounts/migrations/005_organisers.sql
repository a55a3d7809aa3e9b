-- Real names stay out of the feed. `real_key` is equal for two spellings of one.
ALTER TABLE accounts ADD COLUMN first_name TEXT NOT NULL DEFAULT '';
ALTER TABLE accounts ADD COLUMN surname TEXT NOT NULL DEFAULT '';
ALTER TABLE accounts ADD COLUMN real_key TEXT NOT NULL DEFAULT '';
ALTER TABLE accounts ADD COLUMN imported BIGINT NOT NULL DEFAULT 0;
CREATE INDEX accounts_by_real_key ON accounts (real_key);

ALTER TABLE feed ADD COLUMN organiser BIGINT NOT NULL DEFAULT 0;
ALTER TABLE feed ADD COLUMN supervised BIGINT NOT NULL DEFAULT 0;
ALTER TABLE feed ADD COLUMN muted_until DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE feed ADD COLUMN banned_until DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE feed ADD COLUMN former_guest TEXT NOT NULL DEFAULT '';
CREATE INDEX feed_by_former_guest ON feed (former_guest);

CREATE TABLE player_groups (
    id BIGINT PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL
);

CREATE TABLE members (
    account BIGINT NOT NULL,
    group_id BIGINT NOT NULL,
    PRIMARY KEY (account, group_id)
);

CREATE INDEX members_by_group ON members (group_id);

CREATE TABLE joining_codes (
    code TEXT PRIMARY KEY,
    group_id BIGINT,
    supervised BIGINT NOT NULL,
    expires DOUBLE PRECISION NOT NULL,
    uses_left BIGINT NOT NULL
);

CREATE TABLE blocks (
    account BIGINT NOT NULL,
    is_address BIGINT NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (account, is_address, entry)
);

CREATE INDEX blocks_by_entry ON blocks (entry);

-- `address` is where an open report came from. `subject` is 0 unless `name` was an account's.
CREATE TABLE reports (
    id BIGINT PRIMARY KEY,
    at DOUBLE PRECISION NOT NULL,
    reporter TEXT NOT NULL,
    address TEXT NOT NULL,
    subject BIGINT NOT NULL,
    name TEXT NOT NULL,
    place TEXT NOT NULL,
    reason TEXT NOT NULL,
    quote TEXT NOT NULL,
    resolved DOUBLE PRECISION NOT NULL DEFAULT 0,
    resolved_by TEXT NOT NULL DEFAULT '',
    note TEXT NOT NULL DEFAULT ''
);

CREATE INDEX reports_by_resolved ON reports (resolved, address);

CREATE TABLE action_log (
    id BIGINT PRIMARY KEY,
    at DOUBLE PRECISION NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail TEXT NOT NULL
);
