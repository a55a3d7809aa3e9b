"""A transport that outlives its WebSocket, and tells the page which of its input has taken effect.

Both sides count the binary messages, which carry the door's protocol, and keep each one until the
other acknowledges it. So after a cut both go on from where the other stopped, and nothing is lost
or repeated. Text messages carry the counts; docs/browser.md gives their form.
"""

import asyncio
import json
import secrets
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from aiohttp import WebSocketError, WSCloseCode, WSMessage, WSMsgType, web

from gateway.doors.web.websocket_transport import HIGH_WATER
from gateway.long_output import Bytes
from gateway.session import Session

RESUME_WITHIN = 20.0
WILL_RESUME = 4000
"""The close code of a page that gives up on a silent socket, but not on its session."""

_HEARTBEAT_EVERY = 2.0
"""Scripts cannot see WebSocket pings, so a page needs messages to tell a stall from a lull."""
_CHECK_EVERY = 0.1
"""An answer triggers the check for commits at once. This is for input that gets no answer."""
_MOST_BYTES_WHILE_PAUSED = 512 * 1024
"""Acknowledgements come behind the input on one socket, so reading cannot pause, only refuse."""


class ResumableTransport(asyncio.Transport):
    def __init__(self, session: Session[Any], client: str, on_end: Callable[[str], object]) -> None:
        super().__init__()
        self.id = secrets.token_urlsafe(18)
        """Whoever knows it can take the session over, so it never travels in a URL."""
        self._session, self._client, self._on_end = session, client, on_end
        self._wire: asyncio.Transport | None = None
        self._expiry: asyncio.TimerHandle | None = None
        self._unsent: deque[bytes] = deque()
        self._unacknowledged: deque[bytes] = deque()
        self._acknowledged = self._output_bytes = 0
        # Counts of input: given to the session, known to be handled by it, and committed.
        self._received = self._handled = self._done = 0
        self._bytes_while_paused: int | None = None
        self._close_code = WSCloseCode.OK
        self._is_started = self._is_closing = self._has_paused_writing = False
        self._has_work, self._has_ended = asyncio.Event(), asyncio.Event()

    async def carry(
        self, socket: web.WebSocketResponse, wire: asyncio.Transport, received: int
    ) -> None:
        """Runs the session over this socket, whose page has had `received` messages of it."""
        self._switch_to(wire)
        tasks: list[asyncio.Task[bool]] = []
        may_resume = False
        try:
            self._acknowledge(received)
            self._unsent.extendleft(reversed(self._unacknowledged))
            self._unacknowledged.clear()
            tasks += (asyncio.create_task(run(socket, wire)) for run in (self._send, self._receive))
            ended, others = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            may_resume = False not in {task.result() for task in ended}
            for task in others:
                task.cancel()
            await asyncio.wait(tasks)
            if not may_resume:
                # With no other reader, aiohttp awaits the page's close. Otherwise unread input
                # could turn into a TCP reset, which would wipe out the code.
                await socket.close(code=self._close_code)
        except ValueError:
            await socket.close(code=WSCloseCode.POLICY_VIOLATION)
        finally:
            for task in tasks:
                task.cancel()
            if self._wire is wire:
                self._wire = None
                if may_resume:
                    self._expiry = self._session.loop.call_later(RESUME_WITHIN, self.abort)
                else:
                    self.abort()

    async def hand_over(self) -> None:
        """Closes with 1012 at a moment when all the input taken so far is committed and answered.

        Later input is ignored, so the page may safely send whatever is not done to a new session.
        """
        while not self._is_closing and not self._is_settled():
            await asyncio.sleep(_CHECK_EVERY / 10)
        if not self._is_closing:
            self._close_code = WSCloseCode.SERVICE_RESTART
            self._session.finish()
        await self._has_ended.wait()

    # The socket's side.

    def _switch_to(self, wire: asyncio.Transport) -> None:
        """The earlier socket may only have stalled. Nothing that it still brings is read."""
        if self._wire:
            self._wire.abort()
        if self._expiry:
            self._expiry.cancel()
        self._wire = self._latest_wire = wire
        if not self._is_started:
            self._is_started = True
            self._session.connection_made(self)

    async def _receive(self, socket: web.WebSocketResponse, wire: asyncio.Transport) -> bool:
        """Returns whether the page may resume. Raises `ValueError` at a breach of the protocol."""
        while True:
            message = await socket.receive()
            if self._wire is not wire:
                return True
            if message.type is WSMsgType.CLOSE:
                return bool(message.data == WILL_RESUME)
            if message.type not in (WSMsgType.BINARY, WSMsgType.TEXT):
                return not isinstance(message.data, WebSocketError)
            if message.type is WSMsgType.TEXT:
                self._acknowledge(read_counts(message)[1])
            elif self._close_code is WSCloseCode.OK:
                self._take(message.data)

    def _take(self, data: bytes) -> None:
        if self._bytes_while_paused is not None:
            self._bytes_while_paused += len(data)
            if self._bytes_while_paused > _MOST_BYTES_WHILE_PAUSED:
                raise ValueError("too much input is waiting")
        self._received += 1
        if self._session.is_idle:
            self._handled = self._received
        self._session.data_received(data)
        self._has_work.set()

    def _acknowledge(self, count: int) -> None:
        if not 0 <= count - self._acknowledged <= len(self._unacknowledged):
            raise ValueError("the count is not of messages that were sent")
        while self._acknowledged < count:
            self._acknowledged += 1
            self._output_bytes -= len(self._unacknowledged.popleft())
        if self._has_paused_writing and self._output_bytes <= HIGH_WATER // 2:
            self._has_paused_writing = False
            self._session.resume_writing()
        if self._is_closing:
            self._has_work.set()

    def _is_settled(self) -> bool:
        """Whether all input is done. If so its answers are queued, and leave before the count."""
        self._session.advance()
        if not (self._session.is_idle and self._session.is_committed):
            return False
        self._session.flush()
        self._done = self._handled = self._received
        return True

    async def _send(self, socket: web.WebSocketResponse, wire: asyncio.Transport) -> bool:
        """Returns whether the page may resume, which it may until it has had the last words."""
        clock, reported, report_at = self._session.loop.time, 0, 0.0
        with suppress(ConnectionError):
            await socket.send_json({"session": self.id, "received": self._received})
            while self._wire is wire:
                is_waiting = self._done < self._received and not self._is_settled()
                self._has_work.clear()
                while self._unsent and self._wire is wire:
                    self._unacknowledged.append(self._unsent.popleft())
                    await socket.send_bytes(self._unacknowledged[-1])
                if self._done > reported or self._is_closing or clock() >= report_at:
                    reported, report_at = self._done, clock() + _HEARTBEAT_EVERY
                    await socket.send_json({"done": reported})
                if self._is_closing and not self._output_bytes and reported == self._done:
                    return False
                with suppress(TimeoutError):
                    async with asyncio.timeout(_CHECK_EVERY if is_waiting else report_at - clock()):
                        await self._has_work.wait()
        return True

    # The session's side.

    def write(self, data: Bytes) -> None:
        self._unsent.append(bytes(data))
        self._output_bytes += len(data)
        self._has_work.set()
        if self._output_bytes > HIGH_WATER and not self._has_paused_writing:
            self._has_paused_writing = True
            self._session.pause_writing()

    def writelines(self, pieces: Iterable[Bytes]) -> None:
        for piece in pieces:
            self.write(piece)

    def get_write_buffer_size(self) -> int:
        """All that the page has not acknowledged."""
        return self._output_bytes

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        if name == "peername":
            return self._client, 0  # the socket's own peer may be a proxy
        return self._latest_wire.get_extra_info(name, default)

    def pause_reading(self) -> None:
        self._bytes_while_paused = 0

    def resume_reading(self) -> None:
        self._bytes_while_paused = None

    def can_write_eof(self) -> bool:
        return False

    def is_closing(self) -> bool:
        return self._is_closing

    def close(self) -> None:
        """A command that ends the session, such as the MUD's `koniec`, is done too."""
        if self._session.is_committed:
            self._done = self._handled
        self._is_closing = True
        self._has_work.set()

    def abort(self) -> None:
        if self._has_ended.is_set():
            return
        self._has_ended.set()
        self._is_closing = True
        if self._expiry:
            self._expiry.cancel()
        if self._wire:
            self._wire.abort()
            self._wire = None
        self._on_end(self.id)
        self._session.loop.call_soon(self._session.connection_lost, None)


def read_counts(message: WSMessage) -> tuple[str, int]:
    """The `session`, if any, and `received` of a page's text message. Raises `ValueError`."""
    is_short_text = message.type is WSMsgType.TEXT and len(message.data) < 200
    match json.loads(message.data) if is_short_text else None:
        case {"received": int(received), **rest}:
            return str(rest.get("session", "")), received
    raise ValueError("not a message of counts")
