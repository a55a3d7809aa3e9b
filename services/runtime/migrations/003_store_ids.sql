-- The id of this store, and of each other store of the same server.
CREATE TABLE store_ids (
    service TEXT PRIMARY KEY,
    id TEXT NOT NULL
);
