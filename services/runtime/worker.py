"""Runs the shards that one process holds. It is given the time and the network, and has no I/O
of its own but the database, so the simulation and `jamy_single` run it too."""

import logging
from collections.abc import Iterable

from proto.messages.base import Message, Order, Query
from proto.messages.delivery import Ask, Heartbeat, Packet, Reply
from proto.messages.processes import Noted, ShardTaken
from proto.transport.bus import Network
from services.runtime.clock import Moment
from services.runtime.context import Resources
from services.runtime.database import StoreFailure
from services.runtime.delivery_store import LeaseLost
from services.runtime.leases import Leases
from services.runtime.migrate import migrate
from services.runtime.orders import Orders
from services.runtime.service import Plan
from services.runtime.shard import Shard
from services.runtime.watchdog import Watchdog

log = logging.getLogger(__name__)

_BROKER_GONE_AFTER = 1.0
_NEVER = float("-inf")


class Worker:
    def __init__(self, plan: Plan, holder: str, resources: Resources, network: Network) -> None:
        migrate(resources.db, plan.name, plan.migrations)
        self.shards: dict[str, Shard] = {}
        self.watchdog = Watchdog()
        self._plan, self._resources, self._network = plan, resources, network
        self._leases = Leases(resources.db, holder, plan.shards)
        self._orders = Orders(resources.db)
        self._broker_heard = _NEVER
        self._handled_by_lost_shards = 0

    @property
    def routes(self) -> dict[str, int]:
        return {name: shard.epoch for name, shard in self.shards.items()}

    @property
    def backlog(self) -> int:
        return sum(shard.backlog for shard in self.shards.values())

    @property
    def handled(self) -> int:
        return self._handled_by_lost_shards + sum(s.handled for s in self.shards.values())

    def idle_time(self, longest: float) -> float:
        """How long the next turn may wait if no message comes."""
        waits = (shard.until_alarm() for shard in self.shards.values())
        return min([longest, *(wait for wait in waits if wait is not None)])

    def turn(self, messages: Iterable[Message], now: float, wall: float) -> None:
        moment = Moment(now, wall, now - self._broker_heard < _BROKER_GONE_AFTER)
        self._follow_leases(moment)
        asks = []
        for message in messages:
            match message:
                case Packet(target=target) if target in self.shards:
                    self.shards[target].inbox.append(message)
                case Heartbeat():
                    for shard in self.shards.values():
                        shard.inbox.append(message)
                case Noted():
                    self._broker_heard = now
                case Ask():
                    asks.append(message)
        self._step([shard for shard in self.shards.values() if shard.advance(moment)])
        try:
            for ask in asks:
                self._answer(ask, wall)
        except LeaseLost as lost:
            self._lose(str(lost))

    def leave(self) -> None:
        self._leases.leave()

    def _step(self, shards: list[Shard]) -> None:
        """One commit serves them all. If anything goes wrong, each tries again alone."""
        try:
            for shard in shards:
                shard.step()
            self._resources.db.commit()
        except StoreFailure:
            raise
        except Exception:  # noqa: BLE001 - logged if it happens again, when the cause is known
            for shard in shards:
                try:
                    shard.retry()
                except LeaseLost:
                    self._lose(shard.name)
        else:
            for shard in shards:
                shard.release()
        for shard in shards:
            shard.inbox.clear()

    def _follow_leases(self, moment: Moment) -> None:
        # A worker that has lost the broker, but not the database, lets its leases lapse.
        if moment.broker_answers or self._broker_heard == _NEVER:
            self._leases.maintain(moment.monotonic)
        held = self._leases.held
        for name in [name for name, shard in self.shards.items() if held.get(name) != shard.epoch]:
            self._handled_by_lost_shards += self.shards.pop(name).handled
        for name in sorted(held.keys() - self.shards.keys()):
            try:
                self.shards[name] = Shard(
                    name,
                    held[name],
                    self._plan.build,
                    self._resources,
                    self._network,
                    self.watchdog,
                    moment,
                )
            except LeaseLost:
                self._lose(name)
            else:
                self._network.publish(ShardTaken(name, held[name]))

    def _lose(self, name: str) -> None:
        self._resources.db.rollback()
        log.warning("Another worker has taken %s.", name)
        del self._leases.held[name]
        if shard := self.shards.pop(name, None):
            self._handled_by_lost_shards += shard.handled

    def _answer(self, ask: Ask, wall: float) -> None:
        shard = self.shards.get(ask.target)
        if ask.target.endswith("/"):
            shard = next((s for s in self.shards.values() if s.name.startswith(ask.target)), None)
        if shard is None:
            return
        if isinstance(ask.request, Order):
            answer = self._orders.answer(shard, ask.id, ask.request, wall)
        else:
            assert isinstance(ask.request, Query)
            answer = shard.query(ask.request)
        self._network.send(ask.source, Reply(ask.id, answer))
