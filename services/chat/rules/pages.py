"""Keeps a long reply within what a connection may leave unread."""

from collections.abc import Iterable

from proto.messages.chat import Stanza
from services.chat.rules import limits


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

    def fit(self, presence: Stanza) -> Stanza:
        self._left -= len(f"{presence.id}{presence.attributes}{presence.payload}".encode())
        return presence if self._left >= 0 else Stanza("presence", presence.type)
