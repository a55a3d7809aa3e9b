"""Bounds unfinished TLS handshakes, in time and for each address, on every port."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from weakref import WeakSet

from gateway.limits import HANDSHAKES_PER_ADDRESS, Address
from gateway.state import Gateway

HANDSHAKE_SECONDS = 10
_PAUSE_WITHOUT_DESCRIPTORS = 0.1
_LOOK_EVERY = 0.1


@asynccontextmanager
async def limited_handshake(gateway: Gateway, address: Address) -> AsyncIterator[None]:
    """Raises an `OSError` if the address has too many unfinished, or when the time is up."""
    if gateway.settings.rate_limit and address.usage.handshakes >= HANDSHAKES_PER_ADDRESS:
        raise ConnectionRefusedError
    address.usage.handshakes += 1
    try:
        async with asyncio.timeout(HANDSHAKE_SECONDS):
            yield
    finally:
        address.usage.handshakes -= 1


class Handshakes:
    """Accepts connections on a TLS port.

    The loop's own server hides a connection until its handshake ends, so it could not be counted.
    """

    def __init__(
        self, gateway: Gateway, listener: socket.socket, protocol: Callable[[], asyncio.Protocol]
    ) -> None:
        self._gateway, self._certificate, self._protocol = gateway, gateway.certificate, protocol
        self._loop = asyncio.get_running_loop()
        self._unfinished: set[asyncio.Task[None]] = set()
        self._listener = listener
        self._peers: WeakSet[socket.socket] = WeakSet()
        self._is_closed = asyncio.Event()
        listener.setblocking(False)
        self._listen()

    def close(self) -> None:
        """Stops accepting. Handshakes that have begun go on."""
        self._loop.remove_reader(self._listener.fileno())
        self._listener.close()
        self._is_closed.set()

    async def wait_closed(self) -> None:
        """Returns after `close`, once every accepted socket has closed too."""
        await self._is_closed.wait()
        while any(peer.fileno() >= 0 for peer in self._peers):
            await asyncio.sleep(_LOOK_EVERY)

    def _listen(self) -> None:
        # Not `sock_accept`: cancelling that can lose a connection which it has just taken.
        if not self._is_closed.is_set():
            self._loop.add_reader(self._listener.fileno(), self._accept)

    def _accept(self) -> None:
        try:
            peer, (host, *_) = self._listener.accept()
        except (BlockingIOError, ConnectionAbortedError):
            return  # another gateway was quicker, or the client gave up
        except OSError:
            self._loop.remove_reader(self._listener.fileno())
            self._loop.call_later(_PAUSE_WITHOUT_DESCRIPTORS, self._listen)
            return
        peer.setblocking(False)
        self._peers.add(peer)
        task = self._loop.create_task(self._shake(peer, host))
        self._unfinished.add(task)
        task.add_done_callback(self._unfinished.discard)

    async def _shake(self, peer: socket.socket, host: str) -> None:
        with suppress(OSError), ExitStack() as owned:
            owned.enter_context(peer)
            async with limited_handshake(self._gateway, self._gateway.addresses.of(host)):
                context = self._certificate.context()
                owned.pop_all()  # from here on, the loop closes the socket
                await self._loop.connect_accepted_socket(self._protocol, peer, ssl=context)
