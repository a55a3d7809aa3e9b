"""A shard's delivery state, in memory and in the store: its links, outbox and connections."""

import logging

from proto.messages.base import Message, Unreadable, repack, unpack_message
from proto.messages.delivery import Conn
from proto.messages.processes import GATEWAYS
from proto.quotas import Payer
from proto.transport.link import Batch, Link, Position
from services.runtime.database import Database

log = logging.getLogger(__name__)

RESTORED_BOOT = -1
"""In a restored database, marks the link to a gateway that ran when the backup was made."""
_TRIM_AFTER = 512
"""Acknowledged items that may stay in the outbox while a link is busy. A repeat is harmless."""

_POSITION = ", ".join(Position._fields)
_BATCH = "first_item, last_item, items, follows, checksum"
_ADD_BATCH = f"INSERT INTO outbox (shard, peer, {_BATCH}) VALUES (?, ?, ?, ?, ?, ?, ?)"
_SAVE_POSITION = f"UPDATE links SET ({_POSITION}) = (?, ?, ?, ?, ?) WHERE shard = ? AND peer = ?"


class LeaseLost(Exception):
    """Another worker has taken the shard."""


class DeliveryStore:
    def __init__(self, db: Database, shard: str, epoch: int) -> None:
        self._db, self.shard, self._epoch = db, shard, epoch
        self.links: dict[str, Link] = {}
        self.link_of: dict[Conn, Link] = {}
        self.hellos: dict[Conn, Message] = {}
        self.payers: dict[Conn, Payer] = {}
        self._saved: dict[str, tuple[int, int]] = {}
        self._trimmed: dict[str, int] = {}
        self.clock: float = db.rows("SELECT clock FROM shards WHERE name = ?", (shard,))[0][0]
        for peer, boot, *position in db.rows(
            f"SELECT peer, boot, {_POSITION} FROM links WHERE shard = ? ORDER BY peer", (shard,)
        ):
            batches = db.rows(
                f"SELECT {_BATCH} FROM outbox WHERE shard = ? AND peer = ? ORDER BY last_item",
                (shard, peer),
            )
            link = Link(shard, peer, boot, Position(*position), map(Batch._make, batches))
            link.owes_ack = 1  # shows the peer at once whether this store was rolled back
            self._adopt(link)
        for conn, gateway, hello, payer in db.rows(
            "SELECT conn, gateway, hello, payer FROM connections WHERE shard = ? ORDER BY conn",
            (shard,),
        ):
            self.payers[conn] = payer
            self.link_of[conn], self.hellos[conn] = self.links[gateway], unpack_message(hello)

    def _adopt(self, link: Link) -> Link:
        self.links[link.peer] = link
        self._saved[link.peer] = link.received, link.sealed
        self._trimmed[link.peer] = link.acknowledged
        return link

    def start_link(self, peer: str, boot: int) -> Link:
        """Starts from nothing, in place of any link with an earlier boot of the peer."""
        self.end_link(peer)
        self._db.execute(
            "INSERT INTO links (shard, peer, boot, received, sealed) VALUES (?, ?, ?, 0, 0)",
            (self.shard, peer, boot),
        )
        return self._adopt(Link(self.shard, peer, boot))

    def reset_link(self, link: Link, incarnation: int) -> None:
        """Posts are sent again. What was for a gateway is not, as its connections are closed."""
        log.warning(
            "The link between %s and %s is reset: a store has lost commits, as after a power cut.",
            self.shard,
            link.peer,
        )
        self._db.execute("DELETE FROM outbox WHERE shard = ? AND peer = ?", (self.shard, link.peer))
        self._save(link, link.reset(incarnation, resend=not link.peer.startswith(GATEWAYS)))
        self._adopt(link)

    def end_link(self, peer: str) -> None:
        self.links.pop(peer, None)
        for table in ("outbox", "links"):
            self._db.execute(
                f"DELETE FROM {table} WHERE shard = ? AND peer = ?", (self.shard, peer)
            )

    def connections_of(self, link: Link) -> list[Conn]:
        return [conn for conn, own in self.link_of.items() if own is link]

    def admit(self, conn: Conn, link: Link, hello: Message, payer: Payer) -> None:
        self.link_of[conn], self.payers[conn] = link, payer
        self.remember(conn, hello)

    def remember(self, conn: Conn, hello: Message) -> None:
        if link := self.link_of.get(conn):
            self.hellos[conn] = hello
            self._db.execute(
                "INSERT INTO connections (shard, conn, gateway, hello, payer)"
                " VALUES (?, ?, ?, ?, ?)"
                " ON CONFLICT (shard, conn) DO UPDATE SET hello = excluded.hello",
                (self.shard, conn, link.peer, repack(hello), self.payers[conn]),
            )

    def unreadable(self) -> list[tuple[Conn, Unreadable]]:
        """The connections whose stored hello only another version can read."""
        return [(conn, h) for conn, h in self.hellos.items() if isinstance(h, Unreadable)]

    def save_state(self, conn: Conn, state: bytes) -> None:
        self._db.execute(
            "UPDATE connections SET state = ? WHERE shard = ? AND conn = ?",
            (state, self.shard, conn),
        )

    def states(self) -> list[tuple[Conn, bytes]]:
        return self._db.rows(
            "SELECT conn, state FROM connections"
            " WHERE shard = ? AND state IS NOT NULL ORDER BY conn",
            (self.shard,),
        )

    def forget(self, conn: Conn) -> None:
        if self.link_of.pop(conn, None):
            del self.hellos[conn], self.payers[conn]
            self._db.execute(
                "DELETE FROM connections WHERE shard = ? AND conn = ?", (self.shard, conn)
            )

    def trim(self, slack: int = 0) -> None:
        """Deletes the acknowledged rows of each outbox that has more than `slack` items' worth."""
        for peer, link in self.links.items():
            if link.acknowledged - self._trimmed[peer] > slack:
                self._trimmed[peer] = link.acknowledged
                self._db.execute(
                    "DELETE FROM outbox WHERE shard = ? AND peer = ? AND last_item <= ?",
                    (self.shard, peer, link.acknowledged),
                )

    def stage(self, clock: float, *, save_clock: bool = False) -> None:
        """Adds the links' positions and outputs to the service's writes, and checks the epoch."""
        for peer, link in self.links.items():
            if self._saved[peer] != (link.received, link.queued):
                self._save(link, link.seal())
        if self._db.has_changes or save_clock:
            self.trim(_TRIM_AFTER)
            self._check_epoch(clock)
            self.clock = clock

    def _save(self, link: Link, batches: list[Batch]) -> None:
        for batch in batches:
            self._db.execute(_ADD_BATCH, (self.shard, link.peer, *batch))
        self._saved[link.peer] = link.received, link.sealed
        self._db.execute(_SAVE_POSITION, (*link.position, self.shard, link.peer))

    def _check_epoch(self, clock: float) -> None:
        # The update also locks the row, so nobody can take the shard between here and the commit.
        if not self._db.execute(
            "UPDATE shards SET clock = ? WHERE name = ? AND epoch = ?",
            (clock, self.shard, self._epoch),
        ):
            raise LeaseLost(self.shard)
