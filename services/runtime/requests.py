"""Answers queries and orders. Callers repeat them until answered, and each runs only once."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field

from proto.messages.base import Message, Order, pack, unpack_message
from proto.messages.delivery import Ask, Reply
from proto.transport.bus import Network
from proto.transport.requests import HOST
from services.runtime.background import Background, Task
from services.runtime.clock import Moment
from services.runtime.database import Database
from services.runtime.handlers import owner_of
from services.runtime.shard import Shard

ABANDONED_AFTER = 3.0
"""A request that has not been repeated for this long has lost its caller."""
_STORED_FOR = 24 * 3600
_ORDERS_IN_MEMORY, _QUERIES_IN_MEMORY = 1024, 64


@dataclass(slots=True)
class Pending:
    ask: Ask
    heard: float
    tasks: list[Task] = field(default_factory=list)


class Requests:
    def __init__(self, db: Database, background: Background, network: Network) -> None:
        self._db, self._background, self._network = db, background, network
        self._pending: dict[str, Pending] = {}
        self._orders: OrderedDict[str, Message] = OrderedDict()
        self._queries: OrderedDict[str, Message] = OrderedDict()
        """The latest answers, for the repeats that cross them."""

    def take(self, ask: Ask, moment: Moment) -> None:
        if answer := self._orders.get(ask.id) or self._queries.get(ask.id):
            self._network.send(ask.source, Reply(ask.id, answer))
        else:
            self._pending.setdefault(ask.id, Pending(ask, 0)).heard = moment.monotonic

    def ready(self, moment: Moment) -> Iterator[Pending]:
        """Forgets those that nobody waits for. The caller answers or forgets each of the rest."""
        for pending in list(self._pending.values()):
            ask = pending.ask
            is_late = ask.deadline is not None and ask.host == HOST and moment.wall > ask.deadline
            if is_late or moment.monotonic - pending.heard > ABANDONED_AFTER:
                self.forget(pending)
            elif not pending.tasks or pending.tasks[-1].is_done:
                yield pending

    def forget(self, pending: Pending) -> None:
        del self._pending[pending.ask.id]
        for task in pending.tasks:
            task.is_cancelled = True

    def answer(self, pending: Pending, shard: Shard, wall: float) -> None:
        ask = pending.ask
        is_order = isinstance(ask.request, Order)
        is_stored = isinstance(ask.request, Order) and ask.request.once

        def record(answer: Message) -> None:
            if is_stored:
                self._db.execute("DELETE FROM orders WHERE answered < ?", (wall - _STORED_FOR,))
                self._db.execute(
                    "INSERT INTO orders VALUES (?, ?, ?)", (ask.id, wall, pack(answer))
                )

        outcome: Message | Task
        if is_stored and (row := self._db.row("SELECT answer FROM orders WHERE id = ?", (ask.id,))):
            outcome = unpack_message(row[0])
        else:
            outcome = shard.answer(ask.caller, ask.request, pending.tasks, record)
        if isinstance(outcome, Task):
            pending.tasks.append(outcome)
            self._background.submit(outcome, owner_of(ask.caller))
            return
        self.forget(pending)
        recent = self._orders if is_order else self._queries
        recent[ask.id] = outcome
        if len(recent) > (_ORDERS_IN_MEMORY if is_order else _QUERIES_IN_MEMORY):
            recent.popitem(last=False)
        self._network.send(ask.source, Reply(ask.id, outcome))
