"""One shard's step: apply all that is ready, and let nothing leave before the commit."""

import logging
from collections.abc import Callable, Iterator
from typing import Any

from proto.errors import Refusal
from proto.messages.base import Message, Order, Query
from proto.messages.delivery import Close, Conn, Heartbeat, Open, Packet, Refused
from proto.messages.processes import GATEWAYS, ShardFault
from proto.transport.bus import Network
from proto.transport.link import RESEND_AFTER, Link
from services.runtime.clock import Clock, Moment
from services.runtime.context import Context, Resources
from services.runtime.database import StoreFailure
from services.runtime.delivery_store import RESTORED_BOOT, DeliveryStore, LeaseLost
from services.runtime.service import Service
from services.runtime.watchdog import Watchdog

log = logging.getLogger(__name__)

FAULT = Refusal("internal-error", "The server could not do that. Nothing has changed.")
_SAVE_CLOCK_EVERY = 0.4
_TRIM_EVERY = 1.0
_PAUSE_AFTER_FAULTY_TICK = 1.0

Job = tuple[Link, Conn | None, Message] | None
"""A message from a connection or from another shard, or None for the service's alarm."""


def _identity(job: Job) -> object:
    """The same after a reload, when jobs may come in another order."""
    if job is None:
        return "alarm"
    link, conn, message = job
    return link.peer, link.boot, link.received, conn, type(message)


class Shard:
    def __init__(
        self,
        name: str,
        epoch: int,
        build: Callable[[Context], Service],
        resources: Resources,
        network: Network,
        watchdog: Watchdog,
        moment: Moment,
    ) -> None:
        self.name, self.epoch = name, epoch
        self.inbox: list[Packet | Heartbeat] = []
        self.handled = 0
        self._build, self._resources, self._network = build, resources, network
        self._watchdog, self._moment = watchdog, moment
        self._delivery = DeliveryStore(resources.db, name, epoch)
        self._clock = Clock(self._delivery.clock, moment.monotonic)
        self._no_tick_before = self._next_trim = self._next_step = 0.0
        self._start_service()

    @property
    def backlog(self) -> int:
        return sum(link.backlog for link in self._delivery.links.values())

    def until_alarm(self) -> float | None:
        """Seconds until the service wants a tick."""
        alarm = self._service.alarm()
        if alarm is None or not self._clock.is_running:
            return None
        return max(alarm, self._no_tick_before) - self._clock.game_time

    def advance(self, moment: Moment) -> bool:
        """Moves the shard's time on, and says whether it needs a step."""
        self._moment = moment
        self._clock.advance(moment)
        self._context.now, self._context.wall = self._clock.game_time, moment.wall
        return bool(self.inbox) or moment.monotonic >= self._next_step or self._is_alarm_due()

    def step(self) -> None:
        """The worker then commits and calls `release`, or calls `retry` if anything fails."""
        self._next_step = self._moment.monotonic + RESEND_AFTER / 2
        for job in self._jobs():
            self._apply(job)
        self._stage()

    def release(self) -> None:
        for link in self._delivery.links.values():
            if not self._is_gone(link):
                for packet in link.due(self._moment.monotonic):
                    self._network.send(link.peer, packet)
                if link.owes_ack:
                    self._network.send(link.peer, link.ack())
        for event in self._context.events:
            self._network.publish(event)
        self._context.events.clear()

    def retry(self) -> None:
        """Commits each job alone, and answers those that fail with an error instead."""
        self._reload()
        guilty: set[object] = set()
        while True:
            suspect: object = None
            try:
                for job in self._jobs():
                    suspect = _identity(job)
                    self._apply(job, is_guilty=suspect in guilty)
                    self._commit()
                    suspect = None
                self._commit()
            except (LeaseLost, StoreFailure):
                raise
            except Exception as error:
                if suspect in guilty:
                    raise
                self._report(error)
                guilty.add(suspect)
            else:
                return

    def query(self, query: Query[Any]) -> Message:
        return self._answer(lambda: self._service.query(query), lambda _: None)

    def order(self, order: Order[Any], record: Callable[[Message], None]) -> Message:
        """`record` may store the answer in the order's own transaction."""
        return self._answer(lambda: self._service.order(order), record)

    def _answer(self, work: Callable[[], Message], record: Callable[[Message], None]) -> Message:
        self.handled += 1
        self._watchdog.job = work
        try:
            answer = work()
            record(answer)
            self._commit()
        except Refusal as refusal:
            self._commit()
            return Refused(refusal.code, refusal.text)
        except (LeaseLost, StoreFailure):
            raise
        except Exception as error:  # noqa: BLE001
            self._report(error)
            return Refused(FAULT.code, FAULT.text)
        return answer

    def _jobs(self) -> Iterator[Job]:
        """What is still to do, judged by the delivery. So after a reload it skips what is done."""
        yield from self._closing_restored()
        for packet in self.inbox:
            link = self._delivery.links.get(packet.source)
            if link is None or packet.boot > link.boot:
                if link is not None:
                    yield from self._closing(link)
                link = self._delivery.start_link(packet.source, packet.boot)
            if packet.boot < link.boot:
                continue
            if packet.source.startswith(GATEWAYS):
                self._clock.heard(packet.source)
            if isinstance(packet, Packet):
                for conn, message in link.take(packet, self._moment.monotonic):
                    link.received += 1
                    yield link, conn, message
        for link in list(self._delivery.links.values()):
            if self._is_gone(link):
                yield from self._closing(link)
        if self._is_alarm_due():
            yield None

    def _is_alarm_due(self) -> bool:
        wait = self.until_alarm()
        return wait is not None and wait <= 0

    def _closing_restored(self) -> Iterator[Job]:
        for link in [link for link in self._delivery.links.values() if link.boot == RESTORED_BOOT]:
            yield from self._closing(link)
            self._delivery.end_link(link.peer)

    def _is_gone(self, link: Link) -> bool:
        return link.peer.startswith(GATEWAYS) and self._clock.is_gone(link.peer)

    def _closing(self, link: Link) -> Iterator[Job]:
        for conn in self._delivery.connections_of(link):
            yield link, conn, Close()

    def _apply(self, job: Job, *, is_guilty: bool = False) -> None:
        self._watchdog.job = job or object()
        if job is None:
            if is_guilty:
                self._no_tick_before = self._clock.game_time + _PAUSE_AFTER_FAULTY_TICK
                self._service.tick_failed()
            else:
                self._service.tick()
            return
        self.handled += 1
        link, conn, message = job
        if conn is None:
            if not is_guilty:
                self._service.posted(link.peer, message)
        elif type(message) is Open:
            self._delivery.admit(conn, link, message.hello)
            if not self._offer(self._service.opened, conn, message.hello, is_guilty):
                self._context.close(conn)
        elif (hello := self._delivery.hellos.get(conn)) is None:
            return  # sent before the gateway learnt that the shard had closed the connection
        elif type(message) is Close:
            self._context.close(conn)
            if not is_guilty:
                self._service.closed(conn, hello)
        else:
            self._offer(self._service.received, conn, message, is_guilty)

    def _offer(
        self,
        handler: Callable[[Conn, Message], None],
        conn: Conn,
        message: Message,
        is_guilty: bool,
    ) -> bool:
        if is_guilty:
            self._service.refuse(conn, message, FAULT)
            return False
        try:
            handler(conn, message)
        except Refusal as refusal:
            self._service.refuse(conn, message, refusal)
            return False
        return True

    def _report(self, error: Exception) -> None:
        self._reload()
        log.error("%s rolled back after a fault", self.name, exc_info=error)
        self._network.publish(ShardFault(self.name, type(error).__name__))

    def _reload(self) -> None:
        self._watchdog.job = None
        self._resources.db.rollback()
        self._delivery = DeliveryStore(self._resources.db, self.name, self.epoch)
        # A stale owner's writes can clash with the new owner's before it reaches its commit.
        self._delivery.stage(self._clock.game_time, save_clock=True)
        self._resources.db.commit()
        self._start_service()

    def _start_service(self) -> None:
        now, wall = self._clock.game_time, self._moment.wall
        self._context = Context(self._delivery, self._resources, now, wall)
        self._service = self._build(self._context)
        self._commit()

    def _stage(self) -> None:
        self._service.flush()
        self._watchdog.job = None
        if self._moment.monotonic >= self._next_trim:
            self._next_trim = self._moment.monotonic + _TRIM_EVERY
            self._delivery.trim()
        clock = self._clock.game_time
        is_stale = clock - self._delivery.clock >= _SAVE_CLOCK_EVERY
        self._delivery.stage(clock, save_clock=is_stale and self._service.keeps_time)

    def _commit(self) -> None:
        self._stage()
        self._resources.db.commit()
        self.release()
