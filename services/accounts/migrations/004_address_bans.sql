CREATE TABLE address_bans (
    address TEXT PRIMARY KEY,
    created DOUBLE PRECISION NOT NULL,
    expires DOUBLE PRECISION,
    reason TEXT NOT NULL
);
