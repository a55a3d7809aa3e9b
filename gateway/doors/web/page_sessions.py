"""The resumable sessions that a gateway holds for pages, and their handover to the next gateway."""

import asyncio
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from aiohttp import WSCloseCode, web

from gateway.doors.web.resumable_transport import ResumableTransport, read_counts
from gateway.session import Session
from gateway.state import Gateway

SUBPROTOCOL = "tawerna-resumable-1"

_MOVABLE = ("chess", "mud", "xmpp")
"""A new login to these restores everything. A Marynarz game ends with its connection."""


class PageSessions:
    def __init__(self, greeting_timeout: float) -> None:
        self._greeting_timeout = greeting_timeout
        self._by_door: dict[str, dict[str, ResumableTransport]] = {}
        self._is_draining = False

    async def serve(
        self,
        door: str,
        new_session: Callable[[], Session[Any]],
        socket: web.WebSocketResponse,
        wire: asyncio.Transport,
        client: str,
    ) -> None:
        """Resumes the session that the page names, or starts one if that is not here."""
        try:
            async with asyncio.timeout(self._greeting_timeout):
                wanted, received = read_counts(await socket.receive())
        except (TimeoutError, ValueError):
            await socket.close(code=WSCloseCode.POLICY_VIOLATION)
            return
        known = self._by_door.setdefault(door, {})
        if transport := known.get(wanted):
            await transport.carry(socket, wire, received)
        elif self._is_draining and door in _MOVABLE:
            await socket.close(code=WSCloseCode.SERVICE_RESTART)
        else:
            transport = ResumableTransport(new_session(), client, on_end=known.pop)
            known[transport.id] = transport
            await transport.carry(socket, wire, 0)

    async def hand_over(self) -> None:
        self._is_draining = True
        movable = [one for door in _MOVABLE for one in self._by_door.get(door, {}).values()]
        await asyncio.gather(*(transport.hand_over() for transport in movable))


_OF_GATEWAY: WeakKeyDictionary[Gateway, PageSessions] = WeakKeyDictionary()


def sessions_of(gateway: Gateway) -> PageSessions:
    return _OF_GATEWAY.setdefault(gateway, PageSessions(gateway.settings.login_timeout))


async def hand_over_pages(gateway: Gateway) -> None:
    """Sends the chess, chat and MUD pages to the gateway that has taken over the port.

    Call it once this gateway has stopped accepting. It returns when all of them have gone, which
    waits for any service that owes one of them an answer. Marynarz games and plain WebSockets stay.
    """
    await sessions_of(gateway).hand_over()
