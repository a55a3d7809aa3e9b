"""An asyncio transport over a WebSocket, so that a door's session runs on it with its limits."""

import asyncio
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from gateway.long_output import Bytes

HIGH_WATER = 64 * 1024


class WebSocketTransport(asyncio.Transport):
    """Each incoming message is one `data_received`; each piece written is one outgoing message."""

    def __init__(
        self,
        request: web.Request,
        wire: asyncio.Transport,
        socket: web.WebSocketResponse,
        frames: WSMsgType,
    ) -> None:
        super().__init__()
        self._query, self._wire, self._socket, self._frames = request.query, wire, socket, frames
        self._client = request.remote or ""
        self._unsent: deque[bytes] = deque()
        self._unsent_bytes = 0
        self._has_work, self._may_read = asyncio.Event(), asyncio.Event()
        self._may_read.set()
        self._is_closing = self._has_paused_writing = False

    async def carry(self, session: asyncio.Protocol) -> None:
        """Runs the session until either side closes."""
        self._session = session
        sending = asyncio.create_task(self._send())
        session.connection_made(self)
        try:
            async for message in self._socket:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    data = message.data
                    session.data_received(data.encode() if isinstance(data, str) else data)
                    await self._may_read.wait()
            if self._is_closing:
                await sending  # the closing handshake
        finally:
            self._is_closing = True
            sending.cancel()
            session.connection_lost(None)

    async def _send(self) -> None:
        with suppress(ConnectionError):
            while self._unsent or not self._is_closing:
                await self._has_work.wait()
                while self._unsent:
                    # No variable names the piece, or it would be kept until the next one came.
                    self._unsent_bytes -= len(self._unsent[0])
                    await self._socket.send_frame(self._unsent.popleft(), self._frames)
                if self._has_paused_writing:
                    self._has_paused_writing = False
                    self._session.resume_writing()
                if not self._is_closing:
                    self._has_work.clear()
            await self._socket.close()
        self.abort()

    def write(self, data: Bytes) -> None:
        self.writelines([data])

    def writelines(self, pieces: Iterable[Bytes]) -> None:
        for piece in pieces:
            self._unsent.append(bytes(piece))
            self._unsent_bytes += len(piece)
        self._has_work.set()
        if self._unsent_bytes > HIGH_WATER and not self._has_paused_writing:
            self._has_paused_writing = True
            self._session.pause_writing()

    def get_write_buffer_size(self) -> int:
        return self._unsent_bytes + self._wire.get_write_buffer_size()

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        if name == "peername":
            return self._client, 0  # the socket's own peer may be a proxy
        return self._query if name == "websocket" else self._wire.get_extra_info(name, default)

    def pause_reading(self) -> None:
        self._may_read.clear()

    def resume_reading(self) -> None:
        self._may_read.set()

    def can_write_eof(self) -> bool:
        return False

    def is_closing(self) -> bool:
        return self._is_closing or self._wire.is_closing()

    def close(self) -> None:
        self._is_closing = True
        self._has_work.set()
        self._may_read.set()

    def abort(self) -> None:
        self._unsent.clear()
        self.close()
        self._wire.abort()
