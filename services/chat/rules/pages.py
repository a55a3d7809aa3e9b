"""Keeps a long reply within what a connection may leave unread."""

from collections.abc import Iterable
from typing import NamedTuple

from proto.messages.chat import Stanza
from services.chat.rules import limits
from services.chat.rules.envelopes import MessageEnvelope


class ArchivePage(NamedTuple):
    envelopes: list[MessageEnvelope]
    """Oldest first."""
    is_complete: bool
    reached: int = 0
    """Where the search goes on, if all that it has read so far is hidden."""


def fitting(sizes: Iterable[int]) -> int:
    """How many items of these sizes make a page. The first always fits."""
    count = total = 0
    for size in sizes:
        total += size
        if count and total > limits.PAGE_BYTES:
            break
        count += 1
    return count


class PresenceBudget:
    """For presences that must all come at once: past a page's worth, they lose their details."""

    def __init__(self) -> None:
        self._left = limits.PAGE_BYTES

    def spend(self, size: int) -> bool:
        """Whether details of that size still fit."""
        self._left -= size
        return self._left >= 0

    def fit(self, presence: Stanza) -> Stanza:
        return presence if self.spend(detail_bytes(presence)) else Stanza("presence", presence.type)


def detail_bytes(presence: Stanza) -> int:
    return len(f"{presence.id}{presence.attributes}{presence.payload}".encode())
