"""WebSocket clients: a plain one that any load can use, and one that resumes as the pages do."""

import asyncio
import json
from contextlib import suppress

import aiohttp

from gateway.doors.web.page_sessions import SUBPROTOCOL
from tests.support.traffic.tcp_client import Wire, Wrong, expect_equal


class WebPort:
    """`async with` it, for as long as its sockets are in use."""

    def __init__(self, port, tls=None):
        self._url = f"{'wss' if tls else 'ws'}://127.0.0.1:{port}/ws"
        self._options = {"ssl": tls, "server_hostname": "localhost"} if tls else {}

    async def __aenter__(self):
        self._client = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        return self

    async def __aexit__(self, *_):
        await self._client.close()

    def socket(self, door, *protocols):
        return self._client.ws_connect(f"{self._url}/{door}", protocols=protocols, **self._options)

    async def wire(self, door):
        wire = Wire()
        wire.connection_made(_Frames(await self.socket(door), wire))
        return wire


class _Frames:
    """What a `Wire` needs of a transport."""

    def __init__(self, socket, wire):
        self._socket, self._wire, self._unsent = socket, wire, asyncio.Queue()
        self._tasks = [asyncio.create_task(run()) for run in (self._send, self._receive)]

    def write(self, data):
        self._unsent.put_nowait(data)

    def abort(self):
        self._unsent.put_nowait(None)

    async def _send(self):
        while data := await self._unsent.get():
            await self._socket.send_bytes(data)
        await self._socket.close()

    async def _receive(self):
        async for frame in self._socket:
            is_text = frame.type is aiohttp.WSMsgType.TEXT
            self._wire.data_received(frame.data.encode() if is_text else frame.data)
        self._wire.connection_lost(None)


class _Moved(Exception):
    """The server has closed with 1012."""


class Page:
    """Follows the gateway from one process to the next. Any other end of its socket is wrong."""

    def __init__(self, web, door, login):
        """`login` gives the frames that begin each session."""
        self._web, self._door, self._login = web, door, login
        self._socket = None
        self._heard = b""
        self.moves = 0

    async def ask(self, data):
        """Sends until it is done. Returns all that was heard since the last call."""
        while True:
            try:
                if not self._socket:
                    await self._enter()
                await self._carry_out(data)
            except _Moved:
                self._socket = None
                self.moves += 1
            else:
                heard, self._heard = self._heard, b""
                return heard

    async def close(self):
        if self._socket:
            await self._socket.close()

    async def _enter(self):
        self._socket = await self._web.socket(self._door, SUBPROTOCOL)
        self._sent = self._received = self._done = 0
        await self._send(self._socket.send_json({"session": "", "received": 0}))
        for frame in self._login():
            await self._carry_out(frame)

    async def _carry_out(self, data):
        self._sent += 1
        await self._send(self._socket.send_bytes(data))
        while self._done < self._sent:
            frame = await self._socket.receive()
            if frame.type is aiohttp.WSMsgType.BINARY:
                self._heard += frame.data
                self._received += 1
                await self._send(self._socket.send_json({"received": self._received}))
            elif frame.type is aiohttp.WSMsgType.TEXT:
                self._done = json.loads(frame.data).get("done", self._done)
            elif frame.type is aiohttp.WSMsgType.CLOSE:
                expect_equal(frame.data, aiohttp.WSCloseCode.SERVICE_RESTART)
                raise _Moved
            else:
                raise Wrong(f"a page's socket broke after {self._heard[-300:]!r}")

    async def _send(self, sending):
        with suppress(ConnectionError):  # the next read tells how it has ended
            await sending
