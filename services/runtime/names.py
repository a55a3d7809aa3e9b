"""Read-only access to the table of names, which only the accounts service writes."""

from collections.abc import Callable
from functools import cached_property

from proto.text import names
from services.runtime.database import Database


class Names:
    def __init__(self, open_accounts: Callable[[], Database]) -> None:
        self._open_accounts = open_accounts
        self._has_table = False

    @cached_property
    def _db(self) -> Database:
        return self._open_accounts()

    def account(self, name: str) -> str | None:
        """The name as it was registered, or None if no account has it."""
        self._has_table = self._has_table or self._db.has_table("names")
        if not (self._has_table and names.is_valid(name)):
            return None
        row = self._db.row("SELECT name FROM names WHERE key = ?", (names.key(name),))
        return str(row[0]) if row else None
