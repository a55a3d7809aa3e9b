"""Gives each account a permanent id, and makes room for the key of chess's guest tokens."""

from typing import Any

_STATEMENTS = (
    "ALTER TABLE accounts ADD COLUMN id BIGINT NOT NULL DEFAULT 0",
    # The name in this account's tokens of release 0.1, which hold no id. NULL for later accounts.
    "ALTER TABLE accounts ADD COLUMN legacy_key TEXT",
    "ALTER TABLE issuer ADD COLUMN last_id BIGINT NOT NULL DEFAULT 0",
    # NULL until chess has handed it over. Empty if there is none.
    "ALTER TABLE issuer ADD COLUMN legacy_guest_secret BYTEA",
)


def migrate(db: Any) -> None:
    for statement in _STATEMENTS:
        db.execute(statement)
    keys = [key for (key,) in db.rows("SELECT key FROM accounts ORDER BY created, key")]
    db.execute_many(
        "UPDATE accounts SET id = ?, legacy_key = key WHERE key = ?", list(enumerate(keys, 1))
    )
    db.execute("UPDATE issuer SET last_id = ?", (len(keys),))
    db.execute("CREATE UNIQUE INDEX accounts_by_id ON accounts (id)")
