"""The real workers, leases, links and routes, on a simulated clock and a bad network.

Everything random comes from one seed, so `Cluster(seed, path).run()` replays a failure.
"""

import heapq
from itertools import count
from random import Random

from proto import settings
from proto.messages.base import pack, unpack_message
from proto.messages.delivery import Packet
from proto.messages.processes import BROKER, Noted, Status
from proto.transport.uplinks import Uplinks
from services.broker.routes import Routes
from services.runtime.context import Resources
from services.runtime.leases import LAPSE
from services.runtime.sqlite import Sqlite
from services.runtime.worker import Worker
from tests.simulation.game import SHARDS, Hello, Write
from tests.simulation.versions import NEW, OLD, PLANS, Shout, WiderWrite, running

TICK = 0.05


class Killed(BaseException):
    """Not an `Exception`: no code gets to handle a SIGKILL."""


class Network:
    """Drops, repeats and delays. It also plays the broker, with the broker's own routes."""

    def __init__(self, cluster):
        self.cluster, self.random = cluster, cluster.random
        self.routes = Routes()
        self.back_at = 0.0
        self._flying, self._order = [], count()

    def send(self, target, message):
        if self.cluster.now < self.back_at:
            return
        if target == BROKER:
            self.routes.note(message, self.cluster.now)
            self._carry(message.address, Noted())
        else:
            for address in self.routes.resolve(target.encode()):
                self._carry(address.decode(), message)

    def publish(self, event):
        pass

    def _carry(self, address, message):
        for _ in range(1 - self.cluster.happens(0.1) + self.cluster.happens(0.1)):
            delay = self.random.uniform(0, 2) if self.cluster.happens(0.05) else 0
            arrival = self.cluster.now + delay, next(self._order)
            heapq.heappush(self._flying, (arrival, address, pack(message)))

    def arrivals(self):
        self.routes.forget_silent(self.cluster.now)
        while self._flying and self._flying[0][0][0] <= self.cluster.now:
            _, address, packed = heapq.heappop(self._flying)
            yield address, packed

    def kill_broker(self):
        self.routes, self._flying = Routes(), []
        self.back_at = self.cluster.now + self.random.uniform(0, 1)


class FragileStore(Sqlite):
    """Where the process is killed, and where it is frozen for longer than its leases last."""

    def __init__(self, node):
        super().__init__(node.path)
        self.node, self.cluster = node, node.cluster

    def lock(self):
        if not self.has_changes and self.cluster.happens(0.004, "freeze"):
            self.node.freeze(LAPSE + 1.5)
        super().lock()

    def commit(self):
        if self.has_changes and self.cluster.happens(0.02, "kill before the commit"):
            raise Killed
        was_open = self.has_changes
        super().commit()
        if was_open and self.cluster.happens(0.02, "kill after the commit"):
            raise Killed


class Node:
    def __init__(self, cluster, name):
        self.cluster, self.name = cluster, name
        self.address, self.inbox = "", []

    def start(self):
        """In a storm, a process may come back as either version."""
        self.address, self.inbox = f"@{self.name}/{next(self.cluster.numbers)}", []
        self.version = OLD if self.cluster.happens(0.5, "old version") else NEW

    def receive(self):
        inbox, self.inbox = self.inbox, []
        return [unpack_message(packed) for packed in inbox]

    def announce(self, routes):
        status = Status(self.name, "site", self.address, 0, 0, 0, routes, 0, 0)
        self.cluster.network.send(BROKER, status)


class WorkerNode(Node):
    def __init__(self, cluster, name, plans, path):
        super().__init__(cluster, name)
        self.plans, self.path = plans, path
        self.worker = self.store = None
        self.away_until = 0.0

    def turn(self):
        cluster = self.cluster
        if cluster.now < self.away_until:
            return
        if self.worker and self.version == OLD and not cluster.is_stormy:
            self.end(away=0)  # the upgrade is completed
        try:
            if self.worker is None:
                self.start()
                self.store = FragileStore(self)
                resources = Resources(cluster.settings, self.store, cluster.random)
                plan = self.plans[self.version]
                self.worker = Worker(plan, self.name, resources, cluster.network)
            with running(self.version):
                self.worker.turn(self.receive(), cluster.now, cluster.now)
            self.announce(self.worker.routes)
            if cluster.happens(0.003, "gentle stop"):
                self.worker.leave()
                self.end(away=2)
        except Killed:
            self.end(away=LAPSE + 1 if cluster.happens(0.1) else 0.2)

    def freeze(self, seconds):
        self.away_until = float("inf")
        self.cluster.pass_time(seconds)
        self.away_until = 0.0

    @property
    def is_frozen(self):
        return self.away_until == float("inf")

    def end(self, away):
        if self.store:
            self.store.close()
        self.worker, self.store, self.away_until = None, None, self.cluster.now + away


class Player:
    def __init__(self, name, shard, uplinks, since):
        self.name, self.shard, self.uplinks, self.since = name, shard, uplinks, since
        self.sent, self.heard = [], []
        self.is_cut_off = False
        self.attachment = uplinks.attach(shard, Hello(name), self.heard.append)


class GatewayNode(Node):
    """One of two slots of a gateway. While one takes new players, the other drains."""

    def __init__(self, cluster, name, is_accepting):
        super().__init__(cluster, name)
        self.uplinks, self.is_accepting = None, is_accepting
        self.boot()

    def boot(self):
        for player in self.cluster.players:
            player.is_cut_off |= player.uplinks is self.uplinks
        self.players = []
        self.start()
        cluster = self.cluster
        boot = next(cluster.numbers)
        self.uplinks = Uplinks(self.name, boot, cluster.network, cluster.random, lambda: None)

    def turn(self):
        cluster, random = self.cluster, self.cluster.random
        if cluster.happens(0.003, "gateway kill"):
            self.boot()
        with running(self.version):
            for message in self.receive():
                if isinstance(message, Packet):
                    self.uplinks.receive(message, cluster.now)
        if self.is_accepting and len(self.players) < 4 and cluster.happens(0.3):
            name = f"p{next(cluster.numbers)}"
            player = Player(name, random.choice(SHARDS), self.uplinks, cluster.now)
            self.players.append(player)
            cluster.players.append(player)
        for player in list(self.players):
            if cluster.happens(0.15):
                player.sent.append(self._command(len(player.sent)))
                player.attachment.send(player.sent[-1])
            if cluster.happens(0.01) or not cluster.is_stormy:
                player.attachment.close()
                self.players.remove(player)
        self.uplinks.tick(cluster.now)
        self.announce({self.name: self.uplinks.boot})

    def _command(self, number):
        fates = ["fine", "refused", "regretted", "faulty"]
        (fate,) = self.cluster.random.choices(fates, [30, 2, 1, 1])
        if self.version == OLD:
            return Write(number, fate)
        return Shout(number) if self.cluster.happens(0.05) else WiderWrite(number, fate)


class Cluster:
    plans = PLANS

    def __init__(self, seed, path):
        self.random, self.path = Random(seed), path
        self.settings = settings.load({})
        self.now, self.calm_at = 0.0, 15.0
        self.numbers = count(1)
        self.faults, self.players = set(), []
        self.network = Network(self)
        self.workers = [WorkerNode(self, f"log.{n}", self.plans, path) for n in (1, 2)]
        self.gateways = [
            GatewayNode(self, f"gateway/{n}{slot}", is_accepting=not slot)
            for n in (1, 2)
            for slot in ("", "#1")
        ]

    @property
    def is_stormy(self):
        return self.now < self.calm_at

    def happens(self, chance, fault=None):
        does = self.is_stormy and self.random.random() < chance
        if does and fault:
            self.faults.add(fault)
        return does

    def run(self):
        """A storm, and then calm for long enough that everything must have settled."""
        self.pass_time(self.calm_at)
        self.pass_time(2 * LAPSE + 2)
        for node in self.workers:
            node.store.close()
        return self

    def between_turns(self):
        if self.happens(0.005, "broker kill"):
            self.network.kill_broker()
        if self.happens(0.005, "gateway replacement"):
            for slot in self.random.choice([self.gateways[:2], self.gateways[2:]]):
                slot.is_accepting = not slot.is_accepting
                if slot.is_accepting:
                    slot.boot()

    def pass_time(self, seconds):
        until, nodes = self.now + seconds, [*self.gateways, *self.workers]
        while self.now < until:
            self.now += TICK
            self.between_turns()
            inboxes = {node.address: node.inbox for node in nodes}
            for address, message in self.network.arrivals():
                inboxes.get(address, []).append(message)
            for node in self.random.sample(nodes, len(nodes)):
                node.turn()
