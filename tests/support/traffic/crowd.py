"""Traffic on all four games at once, at a pace that people and bots might keep."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

from tests.support.server import Server
from tests.support.traffic import world
from tests.support.traffic.accounts import enrol, names
from tests.support.traffic.chess import Boards, Newcomers
from tests.support.traffic.jabber import Pairs, Room
from tests.support.traffic.marynarz import Tables
from tests.support.traffic.mud import Players

VICTIMS = "broker", "accounts", "marynarz", "chess", "chat", "mud.1", "mud.2"
_HALLS = 4
_BURST = 3
"""Requests are sent ahead of their replies where a protocol allows it, so that order is tested."""


def crowded_server(folder, mud_workers=2, new_server=Server, **settings):
    """The whole server, on the world that a `Crowd` knows."""
    halls = world.write(folder / "world", _HALLS, zones=_HALLS)
    settings |= {"mud_world": halls, "mud_pace": 0, "rate_limit": 0}
    return new_server(folder, mud_workers=mud_workers, **settings)


class Crowd:
    def __init__(self, server, size=1):
        def players(prefix, count):
            return enrol(server, names(prefix, count))

        ports, certificate = server.ports, server.data / "tls" / "cert.pem"
        self.loads = {
            "Marynarz": Tables(ports["marynarz"], 2 * size),
            "chess": Boards(ports["chess"], players(b"szach", 4 * size)),
            "messages": Pairs(ports["xmpp"], players(b"para", 4 * size), certificate),
            "room": Room(ports["xmpp"], players(b"gosc", 3 * size), certificate),
            "MUD": Players(ports["mud"], players(b"gracz", 3 * _HALLS), _HALLS, "mingle"),
            "registrations": Newcomers(ports["chess"]),
        }

    async def __aenter__(self):
        """Entering again, after the gateway has died, checks that each game is as it was left."""
        async with AsyncExitStack() as stack:
            for load in self.loads.values():
                await stack.enter_async_context(load)
            self._open = stack.pop_all()
        return self

    async def __aexit__(self, *_):
        await self._open.aclose()

    @asynccontextmanager
    async def playing(self, pause):
        """Gives each load's tally. Any wrong reply, or closed connection, is raised from here."""
        async with AsyncExitStack() as stack:
            tallies = {}
            for name, load in self.loads.items():
                rest = 5 * pause if isinstance(load, Newcomers) else pause
                tallies[name] = await stack.enter_async_context(load.playing(rest, _BURST))
            yield tallies


async def all_go_on(tallies):
    await asyncio.gather(*(tally.goes_on() for tally in tallies.values()))
