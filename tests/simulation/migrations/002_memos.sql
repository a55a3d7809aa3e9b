CREATE TABLE memos (
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    place BIGINT NOT NULL
);
