"""Groups and their members."""

from proto.errors import Refusal
from proto.messages.organisers import Group
from proto.text import names
from services.accounts.rules import texts
from services.runtime.database import Database


class GroupStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    def find(self, name: str) -> int | None:
        key = names.key(texts.group_name(name))
        row = self._db.row("SELECT id FROM player_groups WHERE key = ?", (key,))
        return row[0] if row else None

    def existing(self, name: str) -> int:
        if group := self.find(name):
            return group
        raise Refusal("unknown-group", "No group is called {name}.", name=repr(name))

    def listing(self) -> tuple[Group, ...]:
        rows = self._db.rows(
            "SELECT name, (SELECT count(*) FROM members WHERE group_id = id)"
            " FROM player_groups ORDER BY key"
        )
        return tuple(Group(*row) for row in rows)

    def of(self, account: int) -> dict[int, str]:
        """Each id with its name."""
        return dict(
            self._db.rows(
                "SELECT id, name FROM members JOIN player_groups ON id = group_id"
                " WHERE account = ? ORDER BY key",
                (account,),
            )
        )

    def save(self, group: int, name: str) -> None:
        name = texts.group_name(name)
        self._db.execute(
            "INSERT INTO player_groups VALUES (?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET key = excluded.key, name = excluded.name",
            (group, names.key(name), name),
        )

    def delete(self, group: int) -> None:
        self._db.execute("DELETE FROM members WHERE group_id = ?", (group,))
        self._db.execute("DELETE FROM player_groups WHERE id = ?", (group,))

    def join(self, account: int, group: int) -> bool:
        """Says whether that changed anything, as `leave` does."""
        statement = "INSERT INTO members VALUES (?, ?) ON CONFLICT (account, group_id) DO NOTHING"
        return self._db.execute(statement, (account, group)) > 0

    def leave(self, account: int, group: int) -> bool:
        statement = "DELETE FROM members WHERE account = ? AND group_id = ?"
        return self._db.execute(statement, (account, group)) > 0
