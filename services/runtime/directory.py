"""A service's local copy of who has an account: `context.accounts`.

It is filled only if the service's `Plan` says `follows_accounts`.
"""

from collections.abc import Callable, Iterable

from proto.messages.accounts import Account
from proto.messages.base import pack, unpack
from proto.text import names
from services.runtime.database import Database


class Directory:
    def __init__(self, db: Database, catch_up: Callable[[], None]) -> None:
        self._db, self._catch_up = db, catch_up

    def find(self, name: str) -> Account | None:
        """Never waits, and so may miss an account that was made a moment ago."""
        if not names.is_valid(name):
            return None
        return self._newest("key", names.key(name))

    def by_id(self, account: int) -> Account | None:
        """Never waits, like `find`."""
        return self._newest("id", account)

    def look_up(self, name: str) -> Account | None:
        """Returns None only after the accounts service has confirmed that there is none.

        The handler waits for that as it does in `context.compute`, so call this before any change.
        If the accounts service does not answer, this raises the refusal `unavailable`.
        """
        account = self.find(name)
        if account is None and names.is_valid(name):
            self._catch_up()
        return account

    def may_contact(self, sender: str, recipient: str) -> bool:
        """Every service asks this before one user's message or invitation reaches another.

        Each name is an account's or a guest's, in any case. No rule keeps any two users apart.
        """
        return True

    def _newest(self, column: str, value: object) -> Account | None:
        row = self._db.row(
            f"SELECT account FROM known_accounts WHERE {column} = ? ORDER BY revision DESC LIMIT 1",
            (value,),
        )
        account: Account | None = unpack(row[0]) if row else None
        return None if account is None or account.is_deleted else account


def store(db: Database, accounts: Iterable[Account]) -> None:
    """Keeps the newer of two states, as another shard of the service may have read further."""
    db.lock()
    db.execute_many(
        "INSERT INTO known_accounts VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
        " SET key = excluded.key, revision = excluded.revision, account = excluded.account"
        " WHERE known_accounts.revision < excluded.revision",
        [(each.id, names.key(each.name), each.revision, pack(each)) for each in accounts],
    )
