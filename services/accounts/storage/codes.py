"""Joining codes."""

from typing import NamedTuple

from proto.messages.organisers import JoiningCode
from services.runtime.database import Database

_USABLE = "expires > ? AND uses_left > 0"


class Terms(NamedTuple):
    """What a new account starts with."""

    group: int | None = None
    is_supervised: bool = False


class CodeStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    def terms(self, code: str, now: float) -> Terms | None:
        row = self._db.row(
            f"SELECT group_id, supervised FROM joining_codes WHERE code = ? AND {_USABLE}",
            (code, now),
        )
        return Terms(row[0], bool(row[1])) if row else None

    def listing(self, now: float) -> tuple[JoiningCode, ...]:
        rows = self._db.rows(
            "SELECT name, supervised, expires, uses_left, code FROM joining_codes"
            f" LEFT JOIN player_groups ON id = group_id WHERE {_USABLE} ORDER BY expires, code",
            (now,),
        )
        return tuple(JoiningCode(name or "", bool(flag), *rest) for name, flag, *rest in rows)

    def add(self, made: JoiningCode, group: int | None, now: float) -> None:
        """Those that have run out go now."""
        self._db.execute(f"DELETE FROM joining_codes WHERE NOT ({_USABLE})", (now,))
        self._db.execute(
            "INSERT INTO joining_codes VALUES (?, ?, ?, ?, ?)",
            (made.code, group, int(made.supervised), made.expires, made.uses_left),
        )

    def use(self, code: str) -> None:
        statement = "UPDATE joining_codes SET uses_left = uses_left - 1 WHERE code = ?"
        self._db.execute(statement, (code,))

    def delete(self, code: str) -> None:
        self._db.execute("DELETE FROM joining_codes WHERE code = ?", (code,))

    def delete_of(self, group: int) -> None:
        self._db.execute("DELETE FROM joining_codes WHERE group_id = ?", (group,))
