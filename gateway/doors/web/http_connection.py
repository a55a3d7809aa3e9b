"""An HTTP connection, counted against its address."""

import asyncio

from aiohttp import web

from gateway import limits
from gateway.connection import Connection
from gateway.state import Gateway

MOST_PER_ADDRESS = 2 * limits.CONNECTIONS_PER_ADDRESS
"""Each browser of a class of 200 keeps six connections for files, besides its WebSockets."""

_IDLE_SECONDS = 75
_TOO_MANY = (
    b"HTTP/1.1 429 Too Many Requests\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
    b"Too many connections from this address.\n"
)


class HttpConnection(web.RequestHandler):
    def __init__(self, server: web.Server, addresses: limits.Addresses, gateway: Gateway) -> None:
        """`addresses` is the web port's own tally, so idle browsers keep nobody from a game."""
        loop = asyncio.get_running_loop()
        super().__init__(
            server,
            loop=loop,
            keepalive_timeout=min(_IDLE_SECONDS, gateway.settings.login_timeout),
            access_log=None,  # type: ignore[arg-type]  # aiohttp's documented way to keep no log
        )
        self._addresses, self._gateway = addresses, gateway

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._address = self._addresses.of((transport.get_extra_info("peername") or ("",))[0])
        if self._gateway.settings.rate_limit and self._address.connections >= MOST_PER_ADDRESS:
            self._refuse(transport)
        else:
            self._address.connections += 1
            super().connection_made(transport)

    def connection_lost(self, exc: BaseException | None) -> None:
        self._address.connections -= 1
        super().connection_lost(exc)

    def _refuse(self, transport: asyncio.BaseTransport) -> None:
        """Hands the socket over, without waiting for a request that may never come."""
        refused = Connection(self._gateway)
        transport.set_protocol(refused)
        refused.connection_made(transport)
        refused.write(_TOO_MANY)
        refused.shut()
