"""Clients that come from an address of their own on loopback, and the events that name it."""

import asyncio
from contextlib import closing, contextmanager

import aiohttp

from gateway.doors.web.page_sessions import SUBPROTOCOL
from proto.messages.public import view
from tests.support import chess
from tests.support.programs import PATIENCE, eventually


@contextmanager
def login_events(server):
    """Gives a function that returns the next one, as its topic and its fields' values."""
    topics = "account.login", "account.guest", "account.failed_login", "marynarz.login"
    with closing(server.events(*topics)) as stream:

        def has_joined():
            chess.guest(server.ports["chess"], "probe").close()
            return stream.next(0.1)

        def next_event():
            event = stream.next(PATIENCE)[0].event
            is_probe = getattr(event, "name", "").startswith("probe~")
            return next_event() if is_probe else (event.topic, *view(event).values())

        eventually(has_joined)
        yield next_event


def chess_over_websocket(url, document, *, is_resumable, connector=None, **options):
    """Sends one document, and returns the answer. `connector` has aiohttp's `TCPConnector`'s
    arguments, and `options` those of `ws_connect`."""

    async def talk():
        protocols = [SUBPROTOCOL] * is_resumable
        async with (
            asyncio.timeout(PATIENCE),
            aiohttp.ClientSession(connector=aiohttp.TCPConnector(**connector or {})) as client,
            client.ws_connect(f"{url}/ws/chess", protocols=protocols, **options) as socket,
        ):
            if is_resumable:
                await socket.send_json({"session": "", "received": 0})
            await socket.send_bytes(document.encode())
            async for message in socket:
                text = message.data if isinstance(message.data, str) else message.data.decode()
                if text.startswith(("<ok", "<error")):
                    return text
        return None

    return asyncio.run(talk())
