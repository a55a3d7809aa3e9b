-- One row: the files of the world that every zone runs, on whichever worker. See world_store.py.
CREATE TABLE world (
    id BIGINT PRIMARY KEY,
    files BYTEA NOT NULL,
    names_reserved BIGINT NOT NULL -- whether the creatures' names have been posted to accounts
);
