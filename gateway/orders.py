"""What the administrator asks of a gateway."""

from collections.abc import Iterable
from typing import Protocol

from proto.errors import Refusal
from proto.messages.processes import Announce, Kick, Reached
from proto.text import names
from proto.text.controls import printable


class Client(Protocol):
    """A connection, as the administrator's orders see it."""

    name: str | None
    """An account, a chess guest or a Marynarz login."""

    def announce(self, text: str) -> None: ...

    def dismiss(self, why: Refusal) -> None: ...


def obey(order: Kick | Announce, clients: Iterable[Client]) -> Reached:
    match order:
        case Kick(name, reason):
            key = names.key(name)
            reached = [one for one in clients if one.name and names.key(one.name) == key]
            for client in reached:
                client.dismiss(Refusal("kicked", "{reason}", reason=printable(reason)))
        case Announce(text):
            reached = list(clients)
            for client in reached:
                client.announce(printable(text))
    return Reached(len(reached))
