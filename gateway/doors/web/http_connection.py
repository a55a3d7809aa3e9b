"""An HTTP connection, counted against its address."""

import asyncio
import math
import time
from typing import cast

from aiohttp import web

from gateway import limits
from gateway.connection import Connection
from gateway.doors.web.proxies import Proxies
from gateway.long_output import SlicingTransport
from gateway.state import Gateway

MOST_PER_ADDRESS = 2 * limits.CONNECTIONS_PER_ADDRESS
"""Each browser of a class of 200 keeps six connections for files, besides its WebSockets."""
TOO_MANY = "Too many connections from this address.\n"

_IDLE_SECONDS = 75
_IDLE_SECONDS_IN_DRAIN = 1.0
"""A client that has just been answered may be sending again, and a close would reset that."""
_FIRST_REQUEST_SECONDS_IN_DRAIN = 10.0
_REFUSAL = (
    b"HTTP/1.1 429 Too Many Requests\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
) + TOO_MANY.encode()


class HttpConnection(web.RequestHandler):
    def __init__(
        self, server: web.Server, addresses: limits.Addresses, proxies: Proxies, gateway: Gateway
    ) -> None:
        """`addresses` is the web port's own tally, so idle browsers keep nobody from a game."""
        loop = asyncio.get_running_loop()
        super().__init__(
            server,
            loop=loop,
            keepalive_timeout=min(_IDLE_SECONDS, gateway.settings.login_timeout),
            access_log=None,  # type: ignore[arg-type]  # aiohttp's documented way to keep no log
        )
        self._addresses, self._proxies, self._gateway = addresses, proxies, gateway
        self._idle_from = time.monotonic() + _FIRST_REQUEST_SECONDS_IN_DRAIN
        self._slicing: SlicingTransport | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        peer = (transport.get_extra_info("peername") or ("",))[0]
        # A trusted proxy has no limit of its own: `admission` counts its requests for each client.
        self._usage = (
            limits.Usage() if self._proxies.trusts(peer) else self._addresses.of(peer).usage
        )
        if self._gateway.settings.rate_limit and self._usage.connections >= MOST_PER_ADDRESS:
            self._refuse(transport)
        else:
            self._usage.connections += 1
            if transport.get_extra_info("ssl_object"):
                self._slicing = SlicingTransport(cast(asyncio.Transport, transport))
            super().connection_made(cast(asyncio.Transport, self._slicing or transport))

    def pause_writing(self) -> None:
        super().pause_writing()
        if self._slicing:
            self._slicing.is_paused = True

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._slicing:
            self._slicing.resume()

    def connection_lost(self, exc: BaseException | None) -> None:
        self._usage.connections -= 1
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if data:
            self._idle_from = math.inf
        super().data_received(data)

    async def finish_response(
        self, request: web.BaseRequest, resp: web.StreamResponse, start_time: float | None
    ) -> tuple[web.StreamResponse, bool]:
        if self._gateway.is_draining:
            resp.force_close()  # sends `Connection: close`
        finished = await super().finish_response(request, resp, start_time)
        self._idle_from = time.monotonic() + _IDLE_SECONDS_IN_DRAIN
        return finished

    def close_if_idle(self) -> None:
        if time.monotonic() > self._idle_from and not self._request_in_progress:
            self.force_close()  # after what is still to be written

    def _refuse(self, transport: asyncio.BaseTransport) -> None:
        """Hands the socket over, without waiting for a request that may never come."""
        refused = Connection(self._gateway)
        transport.set_protocol(refused)
        refused.connection_made(transport)
        refused.write(_REFUSAL)
        refused.shut()


async def close_idle_connections(server: web.Server) -> None:
    """While the gateway drains, so that each browser's next request goes to its successor."""
    while True:
        for connection in server.connections:
            if isinstance(connection, HttpConnection):
                connection.close_if_idle()
        await asyncio.sleep(0.1)
