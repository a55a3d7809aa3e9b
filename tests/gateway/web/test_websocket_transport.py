"""The bridge gives a session over WebSocket what a socket gives it: order and back-pressure."""

import asyncio
from contextlib import asynccontextmanager

from aiohttp import WSMsgType, web
from aiohttp.test_utils import TestClient, TestServer

from gateway.doors.web.websocket_transport import WebSocketTransport


class Recorder(asyncio.Protocol):
    def __init__(self):
        self.events = asyncio.Queue()

    def connection_made(self, transport):
        self.transport = transport
        self.events.put_nowait("made")

    def data_received(self, data):
        if data == b"pause":
            self.transport.pause_reading()
        self.events.put_nowait(data)

    def pause_writing(self):
        self.events.put_nowait("full")

    def resume_writing(self):
        self.events.put_nowait("drained")

    def connection_lost(self, _):
        self.events.put_nowait("lost")

    async def sees(self, *events):
        assert [await self.events.get() for _ in events] == [*events]


@asynccontextmanager
async def bridged():
    session = Recorder()

    async def serve(request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await WebSocketTransport(request, request.transport, socket, WSMsgType.BINARY).carry(
            session
        )
        return socket

    app = web.Application()
    app.router.add_get("/", serve)
    async with TestClient(TestServer(app)) as client, client.ws_connect("/") as peer:
        await session.sees("made")
        yield session, peer


def test_last_words_come_before_the_close():
    async def talk():
        async with bridged() as (session, peer):
            session.transport.writelines([b"one", b"two"])
            session.transport.close()
            assert [message.data async for message in peer] == [b"one", b"two"]
            assert peer.close_code == 1000
            await session.sees("lost")

    asyncio.run(talk())


def test_paused_input_waits():
    async def talk():
        async with bridged() as (session, peer):
            await peer.send_str("pause")
            await peer.send_str("żuk")
            await session.sees(b"pause")
            session.transport.write(b"still here")
            assert await peer.receive_bytes() == b"still here"
            assert session.events.empty()
            session.transport.resume_reading()
            await peer.close()
            await session.sees("żuk".encode(), "lost")

    asyncio.run(talk())


def test_unread_output_is_counted_and_holds_the_session():
    async def talk():
        async with bridged() as (session, peer):
            session.transport.writelines([b"x" * 1000] * 500)
            assert session.transport.get_write_buffer_size() == 500_000
            await session.sees("full")
            for _ in range(500):
                await peer.receive_bytes()
            await session.sees("drained")
            session.transport.abort()
            await session.sees("lost")

    asyncio.run(talk())
