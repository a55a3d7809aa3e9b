"""The messages that carry all others: links, requests and the life of a connection."""

from dataclasses import field
from typing import Any

from proto.errors import Refusal
from proto.messages.base import Envelope, Event, Message, Request, message
from proto.messages.callers import Caller
from proto.messages.public import public

Conn = int
"""One connection's stay in one shard. Random, so that gateways need not agree on numbers."""


@message("delivery.Packet")
class Packet(Message):
    """An acknowledgement, with a batch for the other direction unless `count` is 0."""

    source: str
    target: str
    boot: int
    """Of the gateway at either end; 0 between two shards."""
    ack: int = 0
    first: int = 0
    count: int = 0
    items: bytes = b""
    incarnation: int = 0
    """Rises at each reset of the link."""
    floor: int = 0
    """The source has had an acknowledgement up to this item, and no longer keeps those."""
    ack_checksum: int = 0
    """Of all the whole batches up to `ack`."""
    follows: int = 0
    """The checksum of all the batches before this one."""
    checksum: int = 0
    """The same, with this one."""
    sealed: int = 0
    """The source's newest item. The answers to all that it acknowledges are no newer."""


@message("delivery.Heartbeat")
class Heartbeat(Message):
    """From a gateway to every worker, with or without connections."""

    source: str
    boot: int
    predecessors: tuple[str, ...] | None = None
    """The older gateways of its name that still run. All the others have ended for good."""


@message("delivery.Open")
class Open(Envelope):
    hello: Message
    payer: str = ""
    """Who is charged for what the connection causes. See `proto.quotas`."""


@message("delivery.Close")
class Close(Message):
    """The player has left. The shard answers `Closed`, after all that it still has to say."""


@message("delivery.Closed")
class Closed(Message):
    """The shard has forgotten the connection."""


@message("delivery.Deferred")
class Deferred(Message):
    """Whether some of a connection's acknowledged input still waits, for slow work or a quota."""

    is_deferred: bool


@message("delivery.Refused")
class Refused(Message):
    """A `Refusal` in transit. The code `internal-error` reports a fault of the server."""

    code: str
    text: str
    """In English."""
    key: str = field(default="", compare=False)
    arguments: dict[str, Any] = field(default_factory=dict, compare=False)

    @staticmethod
    def of(refusal: Refusal) -> "Refused":
        key, arguments = refusal.phrase
        return Refused(refusal.code, refusal.text, key, dict(arguments))

    def refusal(self) -> Refusal:
        return Refusal(self.code, self.key or self.text, **self.arguments)


@message("delivery.More")
class More(Message):
    """Ends a page of a long reply. The gateway sends it back once the peer has read that page."""

    rest: tuple[str, ...] = ()
    """What the service needs to go on from here."""


@public("")
@message("delivery.Done")
class Done(Message):
    """The answer to an order that has nothing to report."""


@message("delivery.Ask")
class Ask(Envelope):
    source: str
    target: str
    id: str
    request: Request[Any]
    caller: Caller = field(default_factory=Caller)
    deadline: float | None = None
    """The Unix time at which the caller stops waiting."""
    host: str = ""
    """Whose clock that is. On any other machine a request ends when it is no longer repeated."""


@message("delivery.Reply")
class Reply(Envelope):
    id: str
    answer: Message


@message("delivery.Published")
class Published(Message):
    """An event on the stream. `number` counts one process start's events of one topic."""

    process: str
    address: str
    number: int
    time: float
    event: Event
