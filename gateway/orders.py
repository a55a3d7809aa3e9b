"""What the administrator asks of a gateway."""

from typing import Protocol

from gateway.limits import Address
from proto.errors import Refusal
from proto.messages.online import Online, Present
from proto.messages.processes import Announce, Kick, Reached
from proto.text import names
from proto.text.controls import printable

BANNED = Refusal("kicked", "This account is banned.")


class Client(Protocol):
    """A connection, as the administrator's orders see it."""

    name: str | None
    """An account, a guest or a Marynarz login."""
    address: Address

    @property
    def door(self) -> str: ...

    def announce(self, text: str) -> None: ...

    def dismiss(self, why: Refusal) -> None: ...


def obey(order: Kick | Announce, clients: set[Client], just_banned: set[Client]) -> Reached:
    if isinstance(order, Announce):
        listeners = list(clients)
        for client in listeners:
            client.announce(printable(order.text))
        return Reached(len(listeners))
    kicked = _named(order.name, clients)
    why = BANNED if order.is_ban else Refusal("kicked", "{reason}", reason=printable(order.reason))
    if not (order.is_ban or order.reason.strip()):
        why = Refusal("kicked", "An organiser has disconnected you.")
    for client in kicked:
        client.dismiss(why)
    if order.is_ban:
        kicked |= _named(order.name, just_banned)
        just_banned -= kicked
    return Reached(len(kicked))


def online(clients: set[Client]) -> Online:
    return Online.of(Present(each.name, (each.door,)) for each in clients if each.name)


def _named(name: str, clients: set[Client]) -> set[Client]:
    key = names.key(name)
    return {client for client in clients if client.name and names.key(client.name) == key}
