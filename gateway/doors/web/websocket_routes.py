"""`/ws/<door>`: the protocol of each door that pages may speak, over WebSocket."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from aiohttp import WSMsgType, web

from gateway import doors
from gateway.doors.web.page_sessions import SUBPROTOCOL, PageSessions, sessions_of
from gateway.doors.web.websocket_transport import WebSocketTransport
from gateway.session import Session
from gateway.state import Gateway

_LARGEST_MESSAGE = 272 * 1024
"""Just over the largest XML message, so that a near miss is refused in the protocol's own words."""
_PING_EVERY = 30.0
_BINARY = {"mud"}
"""Telnet commands are not UTF-8."""


def routes(gateway: Gateway) -> list[web.RouteDef]:
    pages = sessions_of(gateway)
    return [
        web.get(f"/ws/{name}", partial(_serve, pages, name, partial(door.in_browser, gateway)))
        for name, (door, _) in doors.enabled(gateway.settings).items()
        if door.in_browser
    ]


async def _serve(
    pages: PageSessions, door: str, session: Callable[[], asyncio.Protocol], request: web.Request
) -> web.WebSocketResponse:
    # Compression would cost each connection more memory than all the rest of it.
    socket = web.WebSocketResponse(
        protocols=[door, SUBPROTOCOL],
        compress=False,
        max_msg_size=_LARGEST_MESSAGE,
        heartbeat=_PING_EVERY,
    )
    await socket.prepare(request)
    if not (wire := request.transport):
        return socket
    if socket.ws_protocol == SUBPROTOCOL:
        new_session = cast(Callable[[], Session[Any]], session)
        await pages.serve(door, new_session, socket, wire, request.remote or "")
    else:
        frames = WSMsgType.BINARY if door in _BINARY else WSMsgType.TEXT
        await WebSocketTransport(request, wire, socket, frames).carry(session())
    return socket
