"""Writes a long message to many readers without a copy for each, and without stopping the loop.

TLS needs care too: its output buffer grows to the most that it has ever held, and never shrinks.
So long output waits outside the transport, which gets it in slices while the peer keeps up.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

SLICE = 4096
_BYTES_PER_TURN = 1024 * 1024

Bytes = bytes | bytearray | memoryview


class Backlog:
    """Output that a transport has not been given yet. It copies nothing until it is taken."""

    __slots__ = ("_messages", "size")

    def __init__(self) -> None:
        self._messages: deque[tuple[Bytes, ...]] = deque()
        self.size = 0

    def add(self, *parts: Bytes) -> None:
        self._messages.append(parts)
        self.size += sum(map(len, parts))

    def take_message(self) -> bytes:
        message = b"".join(self._messages.popleft())
        self.size -= len(message)
        return message

    def take_slice(self) -> bytes:
        first, *others = self._messages.popleft()
        if len(first) > SLICE:
            others.insert(0, memoryview(first)[SLICE:])
        if others:
            self._messages.appendleft(tuple(others))
        self.size -= min(len(first), SLICE)
        return bytes(first[:SLICE])


class Writers:
    """Connections with a backlog, served in order, with a bounded amount in a turn of the loop."""

    def __init__(self) -> None:
        self._waiting: deque[Callable[[int], int]] = deque()

    def add(self, write: Callable[[int], int]) -> None:
        """`write` gets a number of bytes, and returns how many it wrote. Fewer ends its wait."""
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._turn)
        self._waiting.append(write)

    def _turn(self) -> None:
        left = _BYTES_PER_TURN
        try:
            while self._waiting and left > 0:
                write = self._waiting.popleft()
                left -= write(left)
                if left <= 0:
                    self._waiting.appendleft(write)
        finally:
            if self._waiting:
                asyncio.get_running_loop().call_soon(self._turn)


class SlicingTransport:
    """Stands before a TLS transport, for a protocol that writes whole messages, as aiohttp does.

    That protocol sets `is_paused`, and calls `resume`.
    """

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._backlog, self.is_paused = transport, Backlog(), False
        transport.set_write_buffer_limits(SLICE)

    def write(self, data: Bytes) -> None:
        if self._backlog.size or len(data) > SLICE:
            self._backlog.add(bytes(data))
            self._feed()
        else:
            self._transport.write(data)

    def writelines(self, pieces: Iterable[Bytes]) -> None:
        self.write(b"".join(pieces))

    def resume(self) -> None:
        self.is_paused = False
        self._feed()

    def close(self) -> None:
        self._feed(is_last=True)
        self._transport.close()

    def get_write_buffer_size(self) -> int:
        return self._backlog.size + self._transport.get_write_buffer_size()

    def _feed(self, *, is_last: bool = False) -> None:
        backlog, transport = self._backlog, self._transport
        while backlog.size and (is_last or not self.is_paused) and not transport.is_closing():
            transport.write(backlog.take_slice())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)
