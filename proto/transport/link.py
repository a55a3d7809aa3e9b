"""Reliable, ordered delivery between two parties over a bus that may lose or repeat. No I/O.

Each direction numbers its items from 1 and sends them in batches. The receiver takes only the
items that come next, and acknowledges the last one it has. The sender keeps each batch until
then, and sends the oldest ones again when acknowledgements stall. Numbering items rather than
batches lets a shard commit in the middle of a batch, which it does to isolate a faulty message.
"""

from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from proto.messages.base import Message, pack, unpack
from proto.messages.delivery import Packet

RESEND_AFTER = 0.1
WINDOW = 16
"""Batches in flight."""
BATCH_BYTES = 128 * 1024
"""A batch takes no more items once it is this large."""

_ARRAY_32 = b"\xdd"  # msgpack's array header, so that items packed one by one unpack in one call


Items = tuple[tuple[Any, Message], ...]
"""Each is a message with the connection that it is from, or the connections that it is for."""


class Batch(NamedTuple):
    first: int
    last: int
    items: bytes


class Link:
    """One party's end of both directions."""

    def __init__(
        self,
        own: str,
        peer: str,
        boot: int,
        *,
        received: int = 0,
        sealed: int = 0,
        unacknowledged: Iterable[Batch] = (),
    ) -> None:
        self.own, self.peer, self.boot = own, peer, boot
        self.received = received
        self.sealed = sealed
        self.owes_ack = 0
        """Batches that have come since this end last acknowledged."""
        self._batches = deque(unacknowledged)
        self._unsealed: list[bytes] = []
        self._in_flight = 0
        self._resend_at = 0.0
        self.backlog_bytes = sum(len(batch.items) for batch in self._batches)

    @property
    def queued(self) -> int:
        """The number of the newest item."""
        return self.sealed + len(self._unsealed)

    @property
    def acknowledged(self) -> int:
        return self._batches[0].first - 1 if self._batches else self.sealed

    @property
    def backlog(self) -> int:
        return self.queued - self.acknowledged

    @property
    def is_window_full(self) -> bool:
        return len(self._batches) >= WINDOW

    def queue(self, address: object, message: Message) -> int:
        """Adds an item, and returns its size in bytes."""
        item = pack((address, message))
        self._unsealed.append(item)
        self.backlog_bytes += len(item)
        return len(item)

    def seal(self) -> list[Batch]:
        """Turns the queued items into batches, which `due` may then send."""
        batches, start, size = [], 0, 0
        for end, item in enumerate(self._unsealed, 1):
            size += len(item)
            if size >= BATCH_BYTES or end == len(self._unsealed):
                items = b"".join(self._unsealed[start:end])
                batches.append(Batch(self.sealed + start + 1, self.sealed + end, items))
                start, size = end, 0
        self.sealed = self.queued
        self._unsealed.clear()
        self._batches.extend(batches)
        return batches

    def due(self, now: float) -> list[Packet]:
        """The batches to send now: new ones that fit the window, or all of it after a stall."""
        if self._in_flight and now >= self._resend_at:
            self._in_flight = 0
        if self._in_flight == len(self._batches):
            return []
        if not self._in_flight:
            self._resend_at = now + RESEND_AFTER
        packets = [
            Packet(self.own, self.peer, self.boot, self.received, first, last - first + 1, items)
            for first, last, items in islice(self._batches, self._in_flight, WINDOW)
        ]
        self._in_flight += len(packets)
        if packets:
            self.owes_ack = 0
        return packets

    def ack(self) -> Packet:
        self.owes_ack = 0
        return Packet(self.own, self.peer, self.boot, self.received)

    def take(self, packet: Packet, now: float) -> Items:
        """Notes the acknowledgement, and returns the items that come next, if any.

        The caller adds one to `received` for each item that it applies.
        """
        while self._batches and self._batches[0].last <= packet.ack:
            self.backlog_bytes -= len(self._batches.popleft().items)
            self._in_flight = max(self._in_flight - 1, 0)
            self._resend_at = now + RESEND_AFTER
        if not packet.count:
            return ()
        self.owes_ack += 1
        seen = self.received + 1 - packet.first
        if not 0 <= seen < packet.count:
            return ()
        items: Items = unpack(_ARRAY_32 + packet.count.to_bytes(4) + packet.items)
        return items[seen:]
