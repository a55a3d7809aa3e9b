"""Limits on a connection and on an address. docs/limits.md lists them for administrators."""

import asyncio
from typing import NamedTuple

from gateway.login_throttle import LoginThrottle
from proto import networks
from proto.quotas import Bucket

MOST_UNREAD_BYTES = 1024 * 1024
MOST_HELD_BYTES = 64 * 1024
"""Input that is read ahead of what the connection may do next."""
MOST_UNANSWERED_BYTES = 8 * 1024

CONNECTIONS_PER_ADDRESS = 1000
HANDSHAKES_PER_ADDRESS = 500
REGISTRATIONS_PER_HOUR = 300
FAILED_LOGINS_AT_ONCE = 20
FAILED_LOGINS_PER_SECOND = 1.0
RATE_BURST_SECONDS = 4
INPUT_BYTES_PER_SECOND = 256 * 1024
"""For each payer, over all its connections."""
INPUT_BYTES_PER_MESSAGE = 512
"""What a message costs besides its length."""


class Usage:
    """What one address has used."""

    def __init__(self) -> None:
        self.connections = self.handshakes = 0
        self.registrations = Bucket(REGISTRATIONS_PER_HOUR / 3600, REGISTRATIONS_PER_HOUR)
        self.logins = LoginThrottle(Bucket(FAILED_LOGINS_PER_SECOND, FAILED_LOGINS_AT_ONCE))
        self.registering = asyncio.Lock()

    @property
    def is_forgettable(self) -> bool:
        is_idle = not (self.connections or self.handshakes or self.registering.locked())
        return is_idle and self.registrations.is_full and self.logins.is_idle


class Address(NamedTuple):
    """Where a connection comes from."""

    host: str
    network: str
    """All that counts as one address: the host, or its IPv6 /64."""
    usage: Usage


class Addresses:
    def __init__(self) -> None:
        self._known: dict[str, Usage] = {}
        self._sweep_at = 1024

    def of(self, host: str) -> Address:
        network = host
        if ":" in host and (parsed := networks.parse_host(host)):
            host, network = str(parsed), networks.written(networks.customer_of(parsed))
        if network not in self._known:
            if len(self._known) >= self._sweep_at:
                self._known = {k: v for k, v in self._known.items() if not v.is_forgettable}
                self._sweep_at = max(1024, 2 * len(self._known))
            self._known[network] = Usage()
        return Address(host, network, self._known[network])
