"""The MUD's tables, which all zones share."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from proto.messages.base import pack, unpack
from services.mud.rules import saving
from services.mud.rules.things import Character, Creature, Lock, Site
from services.mud.rules.world import World
from services.mud.rules.zone import Zone
from services.runtime.context import Context
from services.runtime.database import Database

PLAYING, TRAVELLING, FROZEN, DEAD = "playing", "travelling", "frozen", "dead"


class Record(NamedTuple):
    """An account's row. It outlives the character, to keep the highest login."""

    key: str
    name: str
    login: int
    conn: int
    state: str
    place: str
    saved: float
    body: bytes
    waiting: str

    def thaw(self, zone: Zone, *, is_returning: bool) -> Character:
        site = zone.sites[zone.world.place_or_start(self.place).id]
        body = unpack(self.body)
        return saving.restore_player(
            zone, self.key, self.name, site, body, is_returning=is_returning
        )


class Storage:
    def __init__(self, db: Database) -> None:
        self._db = db

    def record(self, key: str) -> Record | None:
        row = self._db.row("SELECT * FROM characters WHERE key = ?", (key,))
        return Record._make(row) if row else None

    def records(self, states: Sequence[str], after: str, most: int = 1_000_000) -> list[Record]:
        rows = self._db.rows(
            f"SELECT * FROM characters WHERE state IN ({', '.join('?' * len(states))})"
            " AND key > ? ORDER BY key LIMIT ?",
            (*states, after, most),
        )
        return list(map(Record._make, rows))

    def whereabouts(self, state: str) -> list[tuple[str, str]]:
        """The key and the place of each character in that state."""
        rows = self._db.rows("SELECT key, place FROM characters WHERE state = ?", (state,))
        return [(key, place) for key, place in rows]

    def freeze(self, key: str) -> None:
        self._db.execute("UPDATE characters SET state = ? WHERE key = ?", (FROZEN, key))

    def save_record(self, record: Record) -> None:
        self._db.execute(
            "INSERT INTO characters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE"
            " SET login = excluded.login, conn = excluded.conn, state = excluded.state,"
            " place = excluded.place, saved = excluded.saved, body = excluded.body,"
            " waiting = excluded.waiting",
            record,
        )

    def save_parts(self, zone: Zone, parts: Iterable[Site | Lock | Creature]) -> None:
        saved = (saving.save_part(part, zone.now) for part in parts)
        self._db.execute_many(
            "INSERT INTO parts VALUES (?, ?, ?, ?)"
            " ON CONFLICT (zone, kind, id) DO UPDATE SET state = excluded.state",
            [(zone.region.id, kind, id, pack(state)) for kind, id, state in saved],
        )

    @property
    def is_closed(self) -> bool:
        return self._db.row("SELECT 1 FROM closure") is not None

    def close(self, world: World, wall: float) -> None:
        self._db.execute_many(
            "INSERT INTO closure VALUES (?, ?)"
            " ON CONFLICT (zone) DO UPDATE SET since = excluded.since",
            [(zone, wall) for zone in sorted(world.zones)],
        )

    def reopen(self, world: World, zone: str, started: float) -> None:
        """Counts the zone as restarted if its worker has started since the game was closed."""
        for closed, since in self._db.rows("SELECT zone, since FROM closure"):
            if since < started and (closed == zone or closed not in world.zones):
                self._db.execute("DELETE FROM closure WHERE zone = ?", (closed,))


def load_zone(context: Context, world: World, id: str) -> Zone:
    """The zone as stored, without its players and with its creatures standing still."""
    zone = Zone(world, id, context.random, context.now, context.settings.mud_pace)
    rows = context.db.rows("SELECT kind, id, state FROM parts WHERE zone = ?", (id,))
    for kind, part, state in rows:
        saving.restore_part(zone, kind, part, unpack(state))
    for creature in list(zone.roster.values()):
        if creature.kind.is_person and context.accounts.find(creature.noun.nominative):
            del zone.roster[creature.id]  # the account had the name first
    zone.start()
    return zone
