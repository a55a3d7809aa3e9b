"""Who is connected. Each gateway knows its own part."""

from collections.abc import Iterable

from proto.messages.base import Message, Query, message
from proto.messages.public import public


@public("name doors")
@message("online.Present")
class Present(Message):
    name: str
    """An account, a guest or a Marynarz login."""
    doors: tuple[str, ...]


@public("players")
@message("online.Online")
class Online(Message):
    players: tuple[Present, ...]

    @staticmethod
    def of(found: Iterable[Present]) -> "Online":
        """Each name once, in order."""
        doors: dict[str, set[str]] = {}
        for each in found:
            doors.setdefault(each.name, set()).update(each.doors)
        in_order = sorted(doors, key=str.casefold)
        return Online(tuple(Present(name, tuple(sorted(doors[name]))) for name in in_order))


@message("online.ListOnline")
class ListOnline(Query[Online]):
    """For a gateway."""
