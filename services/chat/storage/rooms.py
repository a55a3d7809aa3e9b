"""Rooms and who is in them. Only occupied rooms are in memory."""

from collections.abc import Callable, Mapping

from proto.messages.base import pack, unpack
from proto.messages.delivery import Conn
from services.chat.rules.resource import Resource
from services.chat.rules.room import Occupant, Room, nick_key
from services.runtime.database import Database

_MOST_LISTED = 500


class Rooms:
    def __init__(self, db: Database, resources: Mapping[Conn, Resource]) -> None:
        self._db = db
        self._occupied: dict[str, Room] = {}
        self._joined: dict[Conn, dict[str, Room]] = {}
        for conn, address, nick, role, presence in db.rows("SELECT * FROM occupants"):
            if (resource := resources.get(conn)) and (room := self.find(address)):
                self._admit(room, Occupant(resource, nick, role, unpack(presence)))
            else:  # its closing met a fault
                db.execute("DELETE FROM occupants WHERE conn = ?", (conn,))

    @property
    def occupied(self) -> int:
        return len(self._occupied)

    def find(self, address: str) -> Room | None:
        if room := self._occupied.get(address):
            return room
        row = self._db.row("SELECT * FROM rooms WHERE address = ?", (address,))
        return Room(*row) if row else None

    def listed(self, shows: Callable[[str], bool]) -> list[Room]:
        """The first rooms whose owners pass the test."""
        sql = "SELECT address, owner, since, title FROM rooms WHERE address > ? ORDER BY address"
        found: list[Room] = []
        after = ""
        while len(found) < _MOST_LISTED and (
            rows := self._db.rows(f"{sql} LIMIT ?", (after, _MOST_LISTED))
        ):
            found += (Room(*row) for row in rows if shows(row[1]))
            after = rows[-1][0]
        return found[:_MOST_LISTED]

    def joined_by(self, resource: Resource) -> list[Room]:
        return list(self._joined.get(resource.conn, {}).values())

    def owned_by(self, account: str) -> list[Room]:
        rows = self._db.rows("SELECT * FROM rooms WHERE owner = ? ORDER BY address", (account,))
        return [self._occupied.get(row[0]) or Room(*row) for row in rows]

    def save(self, room: Room) -> None:
        self._db.execute(
            "INSERT INTO rooms VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (address) DO UPDATE SET"
            " title = excluded.title, subject = excluded.subject, subject_by = excluded.subject_by,"
            " subject_author = excluded.subject_author",
            (
                *(room.address, room.owner, room.since, room.title),
                *(room.subject, room.subject_by, room.subject_author),
            ),
        )

    def clear_subjects(self, author: str) -> None:
        """Release 0.1 kept only the nick, which is the author's if it is the account's name."""
        for address, nick, known in self._db.rows(
            "SELECT address, subject_by, subject_author FROM rooms"
            " WHERE subject_author IN (?, '') AND subject_by <> ''",
            (author,),
        ):
            if (known or nick_key(nick) == author.partition("@")[0]) and (
                room := self.find(address)
            ):
                room.subject = room.subject_by = room.subject_author = ""
                self.save(room)

    def delete(self, room: Room) -> None:
        self._db.execute("DELETE FROM rooms WHERE address = ?", (room.address,))

    def save_occupant(self, room: Room, occupant: Occupant) -> None:
        """Stores a new occupant, or a change to one."""
        occupant.listing = None
        self._admit(room, occupant)
        self._db.execute(
            "INSERT INTO occupants VALUES (?, ?, ?, ?, ?) ON CONFLICT (conn, room) DO UPDATE SET"
            " nick = excluded.nick, role = excluded.role, presence = excluded.presence",
            (
                *(occupant.resource.conn, room.address),
                *(occupant.nick, occupant.role, pack(occupant.presence)),
            ),
        )

    def remove_occupant(self, room: Room, occupant: Occupant) -> None:
        conn = occupant.resource.conn
        del room.occupants[conn], self._joined[conn][room.address]
        if not room.occupants:
            del self._occupied[room.address]
        if not self._joined[conn]:
            del self._joined[conn]
        self._db.execute("DELETE FROM occupants WHERE conn = ? AND room = ?", (conn, room.address))

    def _admit(self, room: Room, occupant: Occupant) -> None:
        room.occupants[occupant.resource.conn], room.is_divided = occupant, None
        self._occupied[room.address] = room
        self._joined.setdefault(occupant.resource.conn, {})[room.address] = room
