"""Rooms and who is in them. Only occupied rooms are in memory."""

from collections.abc import Mapping

from proto.errors import Refusal
from proto.messages.base import pack, unpack
from proto.messages.delivery import Conn
from services.chat.rules.resource import Resource
from services.chat.rules.room import Occupant, Room
from services.runtime.database import Database

_MOST_LISTED = 500


class Rooms:
    def __init__(self, db: Database, resources: Mapping[Conn, Resource]) -> None:
        self._db = db
        self._occupied: dict[str, Room] = {}
        self._joined: dict[Conn, dict[str, Room]] = {}
        for conn, address, nick, role, presence in db.rows("SELECT * FROM occupants"):
            if resource := resources.get(conn):
                self._admit(self.get(address), Occupant(resource, nick, role, unpack(presence)))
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

    def get(self, address: str) -> Room:
        if room := self.find(address):
            return room
        raise Refusal("item-not-found", "There is no room {address}.", address=address)

    def listed(self) -> list[Room]:
        rows = self._db.rows(
            "SELECT address, owner, since, title FROM rooms ORDER BY address LIMIT ?",
            (_MOST_LISTED,),
        )
        return [Room(*row) for row in rows]

    def joined_by(self, resource: Resource) -> list[Room]:
        return list(self._joined.get(resource.conn, {}).values())

    def owned_by(self, account: str) -> int:
        return int(self._db.rows("SELECT count(*) FROM rooms WHERE owner = ?", (account,))[0][0])

    def save(self, room: Room) -> None:
        self._db.execute(
            "INSERT INTO rooms VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (address) DO UPDATE SET"
            " title = excluded.title, subject = excluded.subject, subject_by = excluded.subject_by",
            (room.address, room.owner, room.since, room.title, room.subject, room.subject_by),
        )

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
        room.occupants[occupant.resource.conn] = occupant
        self._occupied[room.address] = room
        self._joined.setdefault(occupant.resource.conn, {})[room.address] = room
