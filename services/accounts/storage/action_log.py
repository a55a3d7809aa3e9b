"""What organisers and the shell have done."""

from proto.messages.organisers import LogEntry
from services.runtime.database import Database

_PAGE = 100
_KEPT = 100_000


class ActionLog:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, now: float, actor: str, action: str, subject: str, detail: str) -> None:
        number = int(self._db.rows("SELECT max(id) FROM action_log")[0][0] or 0) + 1
        self._db.execute("DELETE FROM action_log WHERE id <= ?", (number - _KEPT,))
        self._db.execute(
            "INSERT INTO action_log VALUES (?, ?, ?, ?, ?, ?)",
            (number, now, actor, action, subject, detail),
        )

    def page(self, before: int) -> tuple[LogEntry, ...]:
        rows = self._db.rows(
            "SELECT * FROM action_log WHERE id < ? ORDER BY id DESC LIMIT ?",
            (before or 2**62, _PAGE),
        )
        return tuple(LogEntry(*row) for row in rows)
