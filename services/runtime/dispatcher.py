"""Gives one job to the service, and deals with how it ends: done, refused, waiting or failed."""

import logging
import math
from collections.abc import Callable, Hashable
from typing import Any

from proto.errors import Refusal
from proto.messages.base import Message, Order, Query, Request, Unreadable
from proto.messages.callers import Caller, Role
from proto.messages.delivery import Close, Conn, Deferred, Open, Refused
from proto.messages.processes import GATEWAYS
from proto.quotas import payer_of
from proto.transport.link import Link
from services.runtime.background import NotReady
from services.runtime.context import Context
from services.runtime.delivery_store import DeliveryStore
from services.runtime.handlers import owner_of, require
from services.runtime.service import Service, unexpected
from services.runtime.waiting import Entry, Waiting

log = logging.getLogger(__name__)

FAULT = Refusal("internal-error", "The server could not do that. Nothing has changed.")
SECOND_FAULT = Refusal("internal-error", "The server could not do that. Nothing has changed.")
"""Even the service's answer to a fault has failed, so the runtime answers without it."""
MOST_WAITING_BYTES = 4 * 1024 * 1024
"""Of one connection. Its gateway stops reading from it long before that."""
_UNREADABLE = Refusal("unknown-request", "This version of the service cannot read that request.")
_TOO_MUCH = Refusal("busy", "Too many requests are waiting on this connection.")
_REMOVED = Refusal("closed", "This part of the server has been closed.")

Stop = Refusal | NotReady
"""Ends a handler early, with nothing changed."""


class Undo(Exception):
    """A handler has stopped, maybe after a change. Roll back, and apply `stop` in its place."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop


class Dispatcher:
    """Where a method takes a `verdict`, an earlier attempt ended so, and no handler is called."""

    def __init__(
        self, service: Service, context: Context, delivery: DeliveryStore, waiting: Waiting
    ) -> None:
        self.service, self._context = service, context
        self._delivery, self._waiting = delivery, waiting
        self._meter, self._storage = context.meter, context.storage
        context.handlers.add(service)

    @property
    def effects(self) -> int:
        """Rises with each write and each output."""
        return self._context.db.writes + self._context.outputs

    def arrived(
        self, link: Link, conn: Conn | None, message: Message, verdict: Stop | None
    ) -> None:
        waiting, queue = self._waiting, link.peer if conn is None else conn
        if queue in waiting.queues:
            waiting.add(queue, link.peer, message)
            if conn is not None and waiting.sizes[conn] > MOST_WAITING_BYTES:
                self.disconnect(conn, verdict, _TOO_MUCH)
        elif conn is None:
            if link.peer.startswith(GATEWAYS):
                log.warning("Skipped a damaged message from %s.", link.peer)
            elif isinstance(stop := self._post(link.peer, message, verdict), NotReady):
                waiting.start(waiting.add(queue, link.peer, message), stop.task, queue)
            elif stop:
                self._put_off(waiting.add(None, link.peer, message), stop)
        elif type(message) is Open:
            self._meter.start(message.payer, conn)
            self._open(link, conn, message, verdict)
            self._meter.stop()
        elif self._meter.cpu_time and not verdict and (pause := self._pause(conn, message)):
            waiting.add(conn, link.peer, message).retry_at = self._context.wall + pause
            self._context.tell(conn, Deferred(True))
        elif stop := self._say(conn, message, verdict):
            waiting.start(waiting.add(conn, link.peer, message), stop.task, self._owner(conn))
            self._context.tell(conn, Deferred(True))

    def resume(self, entry: Entry, verdict: Stop | None) -> None:
        waiting, queue = self._waiting, entry.queue
        if not isinstance(queue, str):
            if entry.tasks:
                self._meter.charge_task(self._delivery.payers[queue], queue, entry.tasks[-1])
            elif not verdict and (pause := self._pause(queue, entry.message)):
                entry.retry_at = self._context.wall + pause
                return
        self._context.tasks = entry.tasks
        stop: Stop | None
        if not isinstance(queue, str):
            stop = self._say(queue, entry.message, verdict)
        elif entry.source:
            stop = self._post(entry.source, entry.message, verdict)
        else:
            stop = verdict or self._attempt(self._ring, None, entry.message)
        self._context.tasks = []
        if isinstance(stop, NotReady):
            waiting.start(entry, stop.task, queue if isinstance(queue, str) else self._owner(queue))
        elif stop and queue != entry.source:
            self._put_off(entry, stop)
        elif waiting.is_first(entry):  # unless its handler has removed it
            waiting.remove_first(queue)
            if not isinstance(queue, str) and queue not in waiting.queues:
                self._context.tell(queue, Deferred(False))
            if stop:
                self._put_off(waiting.add(None, entry.source, entry.message), stop)

    def disconnect(self, conn: Conn, verdict: Stop | None, why: Refusal | None = None) -> None:
        hello = self._delivery.hellos[conn]
        if why:
            self._context.tell(conn, Refused.of(why))
        self._context.close(conn)
        if not verdict:
            self.service.closed(conn, hello)

    def turn_away(self, conn: Conn, verdict: Stop | None) -> None:
        self.disconnect(conn, verdict, _REMOVED)

    def answer(self, caller: Caller, request: Request[Any]) -> Message:
        if self._storage.is_on:
            self._storage.payer = payer_of(caller)
        try:
            answer = self._answer(caller, request)
            self._storage.end_handler(is_done=True)
        finally:
            self._storage.end_handler(is_done=False)
        return answer

    def _answer(self, caller: Caller, request: Request[Any]) -> Message:
        if handler := self._context.handlers.requests.get(type(request)):
            return handler(caller, request)
        if isinstance(request, Query):
            return self.service.query(request)
        if isinstance(request, Order):
            require(caller, Role.SERVER)
            return self.service.order(request)
        raise self._not_understood(request)

    def _open(self, link: Link, conn: Conn, opening: Open, verdict: Stop | None) -> None:
        hello = opening.hello
        self._delivery.admit(conn, link, hello, opening.payer)
        if type(hello) is Unreadable:
            self._context.tell(conn, Refused.of(self._not_understood(hello)))
        elif stop := verdict or self._attempt(self.service.opened, conn, hello):
            if isinstance(stop, NotReady):
                raise TypeError("`opened` cannot wait for slow work.")
            self._refuse(conn, hello, stop)
        else:
            return
        self._context.close(conn)

    def _pause(self, conn: Conn, message: Message) -> float:
        """The seconds for which a quota holds this message back."""
        payer = self._delivery.payers.get(conn)
        return self._meter.wait(payer, conn) if payer and type(message) is not Close else 0.0

    def _say(self, conn: Conn, message: Message, verdict: Stop | None) -> NotReady | None:
        if (payer := self._delivery.payers.get(conn)) is None:
            return None  # sent before the gateway learnt that the shard had closed the connection
        stop, meter, storage = None, self._meter, self._storage
        if meter.cpu_time:
            meter.start(payer, conn)
        if type(message) is Close:
            self.disconnect(conn, verdict)
        elif type(message) is Unreadable:
            self._refuse(conn, message, self._not_understood(message), verdict)
        else:
            if storage.is_on:
                storage.payer = payer
            stop = verdict or self._attempt(self.service.received, conn, message)
            if storage.is_on:
                storage.end_handler(is_done=stop is None)
            if isinstance(stop, Refusal):
                self._refuse(conn, message, stop)
        if meter.cpu_time:
            meter.stop()
        return stop if stop and isinstance(stop, NotReady) else None

    def _post(self, source: str, message: Message, verdict: Stop | None) -> Stop | None:
        if type(message) is Unreadable:
            return _UNREADABLE
        handler = self._context.handlers.posts.get(type(message), self.service.posted)
        return verdict or self._attempt(handler, source, message)

    def _ring(self, _: None, message: Message) -> None:
        if not (handler := self._context.handlers.alarms.get(type(message))):
            raise unexpected(message)
        handler(message)

    def _attempt(
        self, handler: Callable[[Any, Any], object], sender: object, message: Message
    ) -> Stop | None:
        context = self._context
        before = context.db.writes + context.outputs
        try:
            handler(sender, message)
        except (Refusal, NotReady) as stop:
            if self.may_have_changed(before, message):
                raise Undo(stop) from None
            return stop
        return None

    def may_have_changed(self, effects_before: int, message: Message) -> bool:
        """After a handler has stopped early."""
        is_trusted = self.service.checks_before_changing or isinstance(message, Query)
        if is_trusted and self.effects != effects_before:
            kind = type(message).__name__
            log.warning("The handler of %s stopped after a change, which is rolled back.", kind)
            return True
        return not is_trusted

    def _refuse(
        self, conn: Conn, message: Message, refusal: Refusal, verdict: Stop | None = None
    ) -> None:
        if SECOND_FAULT in (refusal, verdict):
            self._context.tell(conn, Refused.of(refusal))
        else:
            self.service.refuse(conn, message, refusal)

    def _put_off(self, entry: Entry, why: Refusal) -> None:
        message = entry.message
        if not entry.failures and why is not FAULT:  # a fault is logged with its traceback
            log.warning(
                "%s keeps %s to try again: %s",
                self._context.shard,
                f"a post from {entry.source}" if entry.source else "an alarm",
                f"{message.reason}." if isinstance(message, Unreadable) else why,
            )
        entry.fail(self._context.wall)
        if isinstance(message, Unreadable):
            entry.retry_at = math.inf  # only another version can read it

    def _not_understood(self, message: Message) -> Refusal:
        if not isinstance(message, Unreadable):
            return unexpected(message)
        log.warning("%s refused a message: %s.", self._context.shard, message.reason)
        return _UNREADABLE

    def _owner(self, conn: Conn) -> Hashable:
        return self._delivery.payers[conn] or owner_of(self.service.caller_of(conn)) or conn
