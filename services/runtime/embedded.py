"""A service's real worker and a gateway's real links in one process, with no sockets.

The caller owns the time, so it serves both `jamy_single` and tests that let days pass.
"""

import time
from collections.abc import Callable
from random import Random

from proto.messages.base import Answer, Event, Message, Request, pack, unpack_message
from proto.messages.callers import Caller
from proto.messages.delivery import Conn, Heartbeat, Packet, Reply
from proto.messages.processes import GATEWAYS
from proto.transport.link import Link
from proto.transport.requests import answer_to, new_ask
from proto.transport.uplinks import Attachment, Uplinks
from services.runtime.clock import GAME_TIME_GRACE
from services.runtime.context import Resources
from services.runtime.service import Plan
from services.runtime.worker import Worker

_GATEWAY = f"{GATEWAYS}embedded"


class Embedded:
    def __init__(
        self, plan: Plan, resources: Resources, on_event: Callable[[Event], None] = lambda _: None
    ) -> None:
        self._plan, self._resources, self._on_event = plan, resources, on_event
        self._now, self._wall = 0.0, time.time()
        self._uplinks = Uplinks(_GATEWAY, time.time_ns(), self, Random(), lambda: None)
        self._attachments: dict[Conn, Attachment] = {}
        self._posting: dict[tuple[str, str], Link] = {}
        self._to_gateway: list[Message] = []
        self._to_worker: list[Message] = []
        self._answers: dict[str, Message] = {}
        self._peers: dict[str, Embedded] = {}
        self.restart()

    def restart(self) -> None:
        """Starts the worker afresh from the store, as after a kill. Connections stay."""
        self._resources.db.rollback()
        self.worker = Worker(self._plan, "embedded", self._resources, self)
        self.settle()

    def connect(self, other: "Embedded") -> None:
        """From here on, the two services get each other's posts."""
        self._peers[other._plan.name], other._peers[self._plan.name] = other, self
        other.restart()  # which sends again what is in the outbox
        self.restart()

    def open(
        self, shard: str, hello: Message, on_message: Callable[[Message], None], payer: str = ""
    ) -> Conn:
        """The last message that `on_message` gets is `Closed`."""
        attachment = self._uplinks.attach(shard, hello, on_message, payer)
        self._attachments[attachment.conn] = attachment
        return attachment.conn

    def say(self, shard: str, conn: Conn, message: Message) -> None:
        """It is handled by the next `settle`."""
        self._attachments[conn].send(message)

    def close(self, shard: str, conn: Conn) -> None:
        self._attachments[conn].close()

    def ask(self, shard: str, request: Request[Answer], caller: Caller | None = None) -> Answer:
        ask = new_ask(_GATEWAY, shard, request, caller)
        self.settle(ask)
        return answer_to(request, self._answers.pop(ask.id))

    def post(self, source: str, shard: str, message: Message) -> None:
        """Plays another service's shard, which has called `context.post`."""
        link = self._posting.setdefault((source, shard), Link(source, shard, 0))
        link.queue(None, message)
        link.seal()
        self.settle(*link.due(self._now))

    def pass_time(self, seconds: float) -> None:
        until = self._now + seconds
        self.settle()
        while self._now < until:
            step = max(self.worker.idle_time(GAME_TIME_GRACE), 1e-6)
            self._now = min(self._now + step, until)
            self.settle()

    def settle(self, *first: Message) -> None:
        """Delivers both ways until nothing is left to say."""
        self._to_worker += [Heartbeat(_GATEWAY, self._uplinks.boot), *first]
        self._uplinks.flush(self._now)
        while self._to_worker or self.worker.background.has_results:
            inbox, self._to_worker = self._to_worker, []
            self.worker.turn(inbox, self._now, self._wall + self._now)
            arrived, self._to_gateway = self._to_gateway, []
            for message in arrived:
                if isinstance(message, Reply):
                    self._answers[message.id] = message.answer
                elif isinstance(message, Packet):
                    self._uplinks.receive(message, self._now)
            self._uplinks.flush(self._now)
            self._uplinks.acknowledge()
            for peer in self._peers.values():
                if peer._to_worker:
                    peer.settle()

    # The `Network` of both ends. A post to an unconnected service stays in the outbox.

    def send(self, target: str, message: Message) -> None:
        if target == _GATEWAY:
            self._to_gateway.append(unpack_message(pack(message)))
        elif isinstance(message, Packet) and target.partition("/")[0] == self._plan.name:
            self._to_worker.append(message)
        elif isinstance(message, Packet) and (peer := self._peers.get(target.partition("/")[0])):
            peer._to_worker.append(message)
        elif isinstance(message, Packet) and (link := self._posting.get((target, message.source))):
            link.take(message, self._now)

    def publish(self, event: Event) -> None:
        self._on_event(event)
