"""What every connection shares."""

import asyncio
import socket
from collections.abc import Callable, Coroutine
from functools import cached_property

from gateway.banned_addresses import BannedAddresses
from gateway.batcher import Batcher
from gateway.bus_client import BusClient
from gateway.limits import INPUT_BYTES_PER_SECOND, RATE_BURST_SECONDS, Addresses
from gateway.logins import Logins
from gateway.long_output import Writers
from gateway.revocations import Revocations
from gateway.tls import Certificate
from proto.quotas import budgets
from proto.settings import Settings


class Gateway:
    def __init__(self, settings: Settings, bus: BusClient) -> None:
        self.settings = settings
        self.bus = bus
        self.addresses = Addresses()
        self.banned_addresses = BannedAddresses(bus)
        self.inputs = budgets(INPUT_BYTES_PER_SECOND, INPUT_BYTES_PER_SECOND * RATE_BURST_SECONDS)
        self.logins = Logins(bus, is_limited=bool(settings.rate_limit))
        self.confirmations = Batcher()
        self.writers = Writers()
        self.revocations = Revocations(bus)
        self.clients = bus.clients
        self.tls: set[socket.socket] = set()
        """The listeners that `TAWERNA_TLS` names."""
        self.protocols: dict[socket.socket, Callable[[], asyncio.Protocol]] = {}
        """What serves each listener's connections."""
        self.is_draining = False
        self.on_drain: list[Callable[[], Coroutine[None, None, None]]] = []
        """Each runs as a task once a successor has taken over the listeners."""

    @cached_property
    def certificate(self) -> Certificate:
        """All ports share it. A door that needs it asks when it opens."""
        return Certificate(self.settings)
