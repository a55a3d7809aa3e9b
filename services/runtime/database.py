"""A service's database.

Write plain SQL that runs on both SQLite and PostgreSQL: `?` for parameters, the types TEXT,
BIGINT, DOUBLE PRECISION and BYTEA, 0 and 1 for truth, `ON CONFLICT` for upserts, your own
counters for ids, and no NUL in text. PostgreSQL runs writers side by side: call `lock` before
reading a row in order to write it, if another shard may write it too.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

Row = tuple[Any, ...]
Values = Sequence[object]


class StoreFailure(Exception):
    """The store itself failed: a full disk, a lost connection. No message is to blame."""


class Database(Protocol):
    """The first write opens a transaction, and reads see it. Only the runtime ends it."""

    writes: int
    """Rises with each statement that writes."""

    def execute(self, sql: str, values: Values = ()) -> int:
        """Writes, and returns the number of rows changed."""

    def execute_many(self, sql: str, rows: Iterable[Values]) -> None: ...

    def rows(self, sql: str, values: Values = ()) -> list[Row]: ...

    def row(self, sql: str, values: Values = ()) -> Row | None: ...

    def has_table(self, name: str) -> bool: ...

    def lock(self) -> None:
        """Opens a transaction that no other caller of `lock` can overlap."""

    @property
    def has_changes(self) -> bool: ...

    def commit(self) -> None: ...

    def rollback(self) -> None: ...

    def close(self) -> None: ...
