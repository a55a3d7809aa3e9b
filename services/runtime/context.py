"""All that a service sees of the world outside its shard."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random

from proto.messages.base import Event, Message
from proto.messages.delivery import Closed, Conn
from proto.settings import Settings
from services.runtime.database import Database
from services.runtime.delivery_store import DeliveryStore
from services.runtime.names import Names

MOST_POSTED = 10_000
"""Messages that may wait for another shard."""


@dataclass(frozen=True)
class Resources:
    """What the shards of one worker share."""

    settings: Settings
    db: Database
    names: Names
    random: Random


class Context:
    """Outputs are held here, and leave only after the step's commit."""

    def __init__(
        self, delivery: DeliveryStore, resources: Resources, now: float, wall: float
    ) -> None:
        self.shard = delivery.shard
        self.settings = resources.settings
        self.db = resources.db
        self.names = resources.names
        self.random = resources.random
        self.now = now
        """Game time in seconds. It stands still while the shard is down or hears no gateway."""
        self.wall = wall
        """Unix time, for dates that people read."""
        self.events: list[Event] = []
        self._delivery = delivery

    @property
    def connections(self) -> Mapping[Conn, Message]:
        """The open connections, each with its hello."""
        return self._delivery.hellos

    def remember(self, conn: Conn, hello: Message) -> None:
        """Replaces a connection's hello, to store what lives as long as the connection."""
        self._delivery.remember(conn, hello)

    def tell(self, conn: Conn, message: Message) -> None:
        """Does nothing if the connection has closed."""
        if link := self._delivery.link_of.get(conn):
            link.queue((conn,), message)

    def tell_all(self, conns: Iterable[Conn], message: Message) -> None:
        """Costs one message for each gateway, however many hear it."""
        audiences: dict[str, list[Conn]] = {}
        for conn in conns:
            if link := self._delivery.link_of.get(conn):
                audiences.setdefault(link.peer, []).append(conn)
        for gateway, audience in audiences.items():
            self._delivery.links[gateway].queue(audience, message)

    def close(self, conn: Conn) -> None:
        self.tell(conn, Closed())
        self._delivery.forget(conn)

    def post(self, shard: str, message: Message) -> bool:
        """Sends to another shard, once and in order. False if too much already waits for it."""
        link = self._delivery.links.get(shard) or self._delivery.start_link(shard, boot=0)
        if link.backlog >= MOST_POSTED:
            return False
        link.queue(None, message)
        return True

    def publish(self, event: Event) -> None:
        self.events.append(event)
