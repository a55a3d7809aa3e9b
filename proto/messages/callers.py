"""Who is behind a request."""

from enum import IntEnum

from proto.messages.base import Message, message


class Role(IntEnum):
    """Each may do all that a lower one may. The numbers travel, and leave room for more."""

    ANYONE = 0
    GUEST = 10
    ACCOUNT = 20
    ORGANISER = 30
    SERVER = 100
    """A process on the bus that acts for itself: a gateway, or `tawerna admin`."""


@message("callers.Caller")
class Caller(Message):
    role: int = Role.SERVER
    name: str = ""
    account: int = 0
    """The permanent id; 0 unless the role is an account's."""
    address: str = ""
    """The network address that the request came from."""
