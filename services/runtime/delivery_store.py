"""A shard's delivery state, in memory and in the store: its links, outbox and connections."""

from proto.messages.base import Message, pack, unpack
from proto.messages.delivery import Conn
from proto.transport.link import Batch, Link
from services.runtime.database import Database

RESTORED_BOOT = -1
"""In a restored database, marks the link to a gateway that ran when the backup was made."""
_TRIM_AFTER = 512
"""Acknowledged items that may stay in the outbox while a link is busy. A repeat is harmless."""


class LeaseLost(Exception):
    """Another worker has taken the shard."""


class DeliveryStore:
    def __init__(self, db: Database, shard: str, epoch: int) -> None:
        self._db, self.shard, self._epoch = db, shard, epoch
        self.links: dict[str, Link] = {}
        self.link_of: dict[Conn, Link] = {}
        self.hellos: dict[Conn, Message] = {}
        self._saved: dict[str, tuple[int, int]] = {}
        self._trimmed: dict[str, int] = {}
        self.clock: float = db.rows("SELECT clock FROM shards WHERE name = ?", (shard,))[0][0]
        for peer, boot, received, sealed in db.rows(
            "SELECT peer, boot, received, sealed FROM links WHERE shard = ? ORDER BY peer", (shard,)
        ):
            batches = db.rows(
                "SELECT first_item, last_item, items FROM outbox"
                " WHERE shard = ? AND peer = ? ORDER BY last_item",
                (shard, peer),
            )
            unacknowledged = map(Batch._make, batches)
            self._adopt(
                Link(
                    shard,
                    peer,
                    boot,
                    received=received,
                    sealed=sealed,
                    unacknowledged=unacknowledged,
                )
            )
        for conn, gateway, hello in db.rows(
            "SELECT conn, gateway, hello FROM connections WHERE shard = ? ORDER BY conn", (shard,)
        ):
            self.link_of[conn], self.hellos[conn] = self.links[gateway], unpack(hello)

    def _adopt(self, link: Link) -> Link:
        self.links[link.peer] = link
        self._saved[link.peer] = link.received, link.sealed
        self._trimmed[link.peer] = link.acknowledged
        return link

    def start_link(self, peer: str, boot: int) -> Link:
        """Starts from nothing, in place of any link with an earlier boot of the peer."""
        self.end_link(peer)
        self._db.execute("INSERT INTO links VALUES (?, ?, ?, 0, 0)", (self.shard, peer, boot))
        return self._adopt(Link(self.shard, peer, boot))

    def end_link(self, peer: str) -> None:
        self.links.pop(peer, None)
        for table in ("outbox", "links"):
            self._db.execute(
                f"DELETE FROM {table} WHERE shard = ? AND peer = ?", (self.shard, peer)
            )

    def connections_of(self, link: Link) -> list[Conn]:
        return [conn for conn, own in self.link_of.items() if own is link]

    def admit(self, conn: Conn, link: Link, hello: Message) -> None:
        self.link_of[conn] = link
        self.remember(conn, hello)

    def remember(self, conn: Conn, hello: Message) -> None:
        if link := self.link_of.get(conn):
            self.hellos[conn] = hello
            self._db.execute(
                "INSERT INTO connections VALUES (?, ?, ?, ?)"
                " ON CONFLICT (shard, conn) DO UPDATE SET hello = excluded.hello",
                (self.shard, conn, link.peer, pack(hello)),
            )

    def forget(self, conn: Conn) -> None:
        if self.link_of.pop(conn, None):
            del self.hellos[conn]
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
                self._save(link)
        if self._db.has_changes or save_clock:
            self.trim(_TRIM_AFTER)
            self._check_epoch(clock)
            self.clock = clock

    def _save(self, link: Link) -> None:
        for batch in link.seal():
            self._db.execute(
                "INSERT INTO outbox VALUES (?, ?, ?, ?, ?)", (self.shard, link.peer, *batch)
            )
        self._saved[link.peer] = link.received, link.sealed
        self._db.execute(
            "UPDATE links SET received = ?, sealed = ? WHERE shard = ? AND peer = ?",
            (link.received, link.sealed, self.shard, link.peer),
        )

    def _check_epoch(self, clock: float) -> None:
        # The update also locks the row, so nobody can take the shard between here and the commit.
        if not self._db.execute(
            "UPDATE shards SET clock = ? WHERE name = ? AND epoch = ?",
            (clock, self.shard, self._epoch),
        ):
            raise LeaseLost(self.shard)
