"""A service's real worker and a gateway's real links in one process, with no sockets.

The caller owns the time, so it serves both `jamy_single` and tests that let days pass.
"""

import secrets
import time
from collections.abc import Callable
from typing import cast

from proto.errors import Refusal
from proto.messages.base import Answer, Event, Message, Request, pack, unpack
from proto.messages.delivery import (
    Ask,
    Close,
    Closed,
    Conn,
    Heartbeat,
    Open,
    Packet,
    Refused,
    Reply,
)
from proto.messages.processes import GATEWAYS
from proto.transport.link import Link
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
        self._boot = time.time_ns()
        self._links: dict[str, Link] = {}
        self._listeners: dict[Conn, Callable[[Message], None]] = {}
        self._from_worker: list[Message] = []
        self._answers: dict[str, Message] = {}
        self.restart()

    def restart(self) -> None:
        """Starts the worker afresh from the store, as after a kill. Connections stay."""
        self._resources.db.rollback()
        self.worker = Worker(self._plan, "embedded", self._resources, self)
        self.settle()

    def open(self, shard: str, hello: Message, on_message: Callable[[Message], None]) -> Conn:
        """The last message that `on_message` gets is `Closed`."""
        conn = secrets.randbits(62)
        self._listeners[conn] = on_message
        self.say(shard, conn, Open(hello))
        return conn

    def say(self, shard: str, conn: Conn, message: Message) -> None:
        """It is handled by the next `settle`."""
        self._link(shard).queue(conn, message)

    def close(self, shard: str, conn: Conn) -> None:
        self.say(shard, conn, Close())

    def ask(self, shard: str, request: Request[Answer]) -> Answer:
        ask = Ask(_GATEWAY, shard, secrets.token_hex(12), request)
        self.settle(ask)
        if isinstance(answer := self._answers.pop(ask.id), Refused):
            raise Refusal(answer.code, answer.text)
        return cast(Answer, answer)

    def pass_time(self, seconds: float) -> None:
        until = self._now + seconds
        self.settle()
        while self._now < until:
            step = max(self.worker.idle_time(GAME_TIME_GRACE), 1e-6)
            self._now = min(self._now + step, until)
            self.settle()

    def settle(self, *first: Message) -> None:
        """Delivers both ways until nothing is left to say."""
        to_worker = [Heartbeat(_GATEWAY, self._boot), *first, *self._packets()]
        while to_worker:
            self.worker.turn(to_worker, self._now, self._wall + self._now)
            arrived, self._from_worker = self._from_worker, []
            for message in arrived:
                self._deliver(message)
            to_worker = list(self._packets())

    def _packets(self) -> list[Packet]:
        packets = []
        for link in self._links.values():
            link.seal()
            packets += link.due(self._now)
            if link.owes_ack:
                packets.append(link.ack())
        return packets

    def _deliver(self, message: Message) -> None:
        if isinstance(message, Reply):
            self._answers[message.id] = message.answer
        elif isinstance(message, Packet) and message.boot == self._boot:
            link = self._link(message.source)
            for audience, said in link.take(message, self._now):
                link.received += 1
                for conn in audience:
                    take = self._listeners.pop if isinstance(said, Closed) else self._listeners.get
                    if listener := take(conn, None):
                        listener(said)

    def _link(self, shard: str) -> Link:
        return self._links.setdefault(shard, Link(_GATEWAY, shard, self._boot))

    # The worker's `Network`. What it posts to other services stays in its outbox.

    def send(self, target: str, message: Message) -> None:
        if target == _GATEWAY:
            self._from_worker.append(unpack(pack(message)))

    def publish(self, event: Event) -> None:
        self._on_event(event)
