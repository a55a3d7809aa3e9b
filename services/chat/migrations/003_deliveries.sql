-- The connection that a message was sent to as it arrived, if there was only one. See deliveries.py.
ALTER TABLE archive ADD COLUMN sent_to BIGINT;

-- The rows of `mailboxes` that have been sent to a connection, and are not yet confirmed.
CREATE TABLE deliveries (
    conn BIGINT NOT NULL,
    checkpoint BIGINT NOT NULL,
    id BIGINT NOT NULL,
    PRIMARY KEY (conn, checkpoint)
);
CREATE INDEX deliveries_by_id ON deliveries (id);
