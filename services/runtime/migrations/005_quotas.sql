-- Who is charged for what a connection causes. See proto/quotas.py.
ALTER TABLE connections ADD COLUMN payer TEXT NOT NULL DEFAULT '';

-- The Unix time at which a payer has its whole quota of storage again. See storage_quota.py.
CREATE TABLE storage_debts (
    payer TEXT PRIMARY KEY,
    paid_at DOUBLE PRECISION NOT NULL
);
