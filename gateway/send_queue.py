"""How much of a connection's output would be lost if the connection or the gateway ended now."""

import asyncio
import fcntl
import gc
import socket
import sys
import termios

from uvloop.loop import TCPTransport  # type: ignore[attr-defined]


class SendQueue:
    __slots__ = ("_is_refused", "_transport", "_under_tls")

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._under_tls = transport, _transport_under_tls(transport)
        self._is_refused = False

    def size(self, has_input_ended: bool) -> int | None:
        """At least the bytes that wait in this process. None once the peer can read no more."""
        transport, under_tls = self._transport, self._under_tls
        if transport.is_closing() or (under_tls and under_tls.is_closing()):
            return None
        size = transport.get_write_buffer_size()
        if has_input_ended:
            # TLS has no half-close. Without TLS, only an acknowledgement shows that the peer reads.
            unacknowledged = self._unacknowledged() if transport.can_write_eof() else None
            return None if unacknowledged is None else size + unacknowledged
        return size + under_tls.get_write_buffer_size() if under_tls else size

    def _unacknowledged(self) -> int | None:
        peer = self._transport.get_extra_info("socket")
        # Reading the error clears it.
        self._is_refused |= bool(peer.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR))
        if self._is_refused:
            return None
        if sys.platform != "linux":
            return 0
        return int.from_bytes(fcntl.ioctl(peer, termios.TIOCOUTQ, bytes(4)), sys.byteorder)


def _transport_under_tls(transport: asyncio.Transport) -> asyncio.Transport | None:
    """uvloop's TLS transport leaves this one's buffer out of its count, and gives no way to it."""
    held = gc.get_referents(transport.get_extra_info("uvloop.sslproto"))
    found: list[asyncio.Transport] = [each for each in held if isinstance(each, TCPTransport)]
    return found[0] if found else None
