"""Live games, finished games and the leaderboard."""

from collections.abc import Iterable

from proto.messages.marynarz import Leader
from services.marynarz.records import dump_table, load_table
from services.marynarz.table import Table
from services.runtime.database import Database


class Storage:
    def __init__(self, db: Database, kept_games: int) -> None:
        self._db, self._kept_games = db, kept_games

    def live(self) -> list[Table]:
        return self._tables("live_games ORDER BY id")

    def last_id(self) -> int:
        return max(
            int(self._db.rows(f"SELECT MAX(id) FROM {name}")[0][0] or 0)
            for name in ("live_games", "games")
        )

    def save(self, tables: Iterable[Table]) -> None:
        self._db.execute_many(
            "INSERT INTO live_games VALUES (?, ?)"
            " ON CONFLICT (id) DO UPDATE SET state = excluded.state",
            [(table.id, dump_table(table)) for table in tables],
        )

    def archive(self, table: Table) -> None:
        """Also forgets the oldest games, and the logins that have not played since those."""
        self._db.execute("DELETE FROM live_games WHERE id = ?", (table.id,))
        self._db.execute("INSERT INTO games VALUES (?, ?)", (table.id, dump_table(table)))
        if not (table.is_practice or table.is_interrupted):
            self._db.execute_many(
                "INSERT INTO leaders VALUES (?, 1, ?, ?) ON CONFLICT (login) DO UPDATE SET"
                " games = leaders.games + 1, wins = leaders.wins + excluded.wins,"
                " last_game = excluded.last_game",
                [
                    (login, int(place == 0), table.id)
                    for place, login in enumerate(table.ranked_logins())
                ],
            )
        if (too_old := table.id - self._kept_games) > 0:
            self._db.execute("DELETE FROM games WHERE id <= ?", (too_old,))
            self._db.execute("DELETE FROM leaders WHERE last_game <= ?", (too_old,))

    def finished(self, number: int) -> Table | None:
        return next(iter(self._tables("games WHERE id = ?", number)), None)

    def recent(self, before: int, limit: int) -> list[Table]:
        return self._tables("games WHERE id < ? ORDER BY id DESC LIMIT ?", before, limit)

    def _tables(self, source: str, *values: int) -> list[Table]:
        return [
            load_table(*row) for row in self._db.rows(f"SELECT id, state FROM {source}", values)
        ]


def leaders(db: Database, offset: int, limit: int) -> tuple[Leader, ...]:
    """Its cost grows with the offset, so it runs off the step."""
    rows = db.rows(
        "SELECT login, games, wins FROM leaders ORDER BY wins DESC, games, login LIMIT ? OFFSET ?",
        (limit, offset),
    )
    return tuple(Leader(*row) for row in rows)
