"""Players who go about their business during an excess, and time each reply.

They run in a process of their own, so that the client of the excess does not delay them.
"""

import asyncio
import json
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from time import perf_counter

import uvloop

from tests.bench.figures import Figure
from tests.support.programs import ROOT
from tests.support.traffic.accounts import enrol, names
from tests.support.traffic.chess import Boards, attribute, enter
from tests.support.traffic.jabber import Pairs
from tests.support.traffic.load import Load
from tests.support.traffic.tcp_client import expect

CLASSMATE, INVITED = b"kolega", b"ola"
_PAUSE = 0.05
_PLAYERS = names(b"widz", 5)


class Classmate(Load):
    """An operation is one login with the right password."""

    def scripts(self, tally):
        return [self._log_in(tally)]

    async def _log_in(self, tally):
        while tally.is_running:
            started = perf_counter()
            self.hang_up(await enter(self, CLASSMATE))
            tally.done(started)
            await tally.rest()


class Inviter(Load):
    """An operation is one invitation, which is then cancelled."""

    async def open(self):
        self._wire = await enter(self, _PLAYERS[4])

    def scripts(self, tally):
        return [self._invite(self._wire, tally)]

    async def _invite(self, wire, tally):
        while tally.is_running:
            started = perf_counter()
            wire.send(b'<invite to="%s"/>\n' % INVITED)
            game = attribute(expect(await wire.until(b"\n"), b"<invite "), b"game")
            tally.done(started)
            wire.send(b'<cancel game="%s"/>\n' % game)
            expect(await wire.until(b"\n"), b"<cancel ")
            await tally.rest()


def figure_of(waits):
    """The p99 and the longest, in ms. A long wait also counts for each request that it put off.

    Otherwise a stall of seconds would be one sample in hundreds (coordinated omission).
    """
    every = sorted(wait - n * _PAUSE for wait in waits for n in range(int(wait / _PAUSE) + 1))
    return Figure(1000 * every[int(0.99 * len(every))], peak=1000 * every[-1])


class Bystanders:
    """A game of chess, a conversation in Jabber, and those of the named kinds of `Load` above."""

    def __init__(self, server, *kinds):
        enrol(server, _PLAYERS)
        ports = str(server.ports["chess"]), str(server.ports["xmpp"])
        self._arguments = *ports, *(kind.__name__ for kind in kinds)
        self.worst = None
        """After `timed`, the figure of the kind that fared worst."""

    async def __aenter__(self):
        pipes = dict.fromkeys(("stdin", "stdout"), asyncio.subprocess.PIPE)
        command = sys.executable, "-m", __name__, *self._arguments
        self._process = await asyncio.create_subprocess_exec(*command, cwd=ROOT, **pipes)
        await self._answer()
        return self

    async def __aexit__(self, *_):
        if self._process.returncode is None:
            self._process.kill()
        await self._process.wait()

    @asynccontextmanager
    async def timed(self):
        self._process.stdin.write(b"start\n")
        await self._answer()
        yield
        self._process.stdin.write(b"stop\n")
        self.worst = max(map(figure_of, await self._answer()), key=lambda figure: figure.value)

    async def _answer(self):
        line = await self._process.stdout.readline()
        assert line, "a bystander was refused, dropped or wrongly answered"
        return json.loads(line)


async def _play(chess_port, xmpp_port, *kinds):
    async def report(value):
        """Returns at the next order."""
        print(json.dumps(value), flush=True)
        await asyncio.to_thread(sys.stdin.readline)

    loads = [Boards(int(chess_port), _PLAYERS[:2]), Pairs(int(xmpp_port), _PLAYERS[2:4])]
    loads += [globals()[kind](int(chess_port)) for kind in kinds]
    async with AsyncExitStack() as logins:
        for load in loads:
            await logins.enter_async_context(load)
        await report("ready")
        async with AsyncExitStack() as games:
            tallies = [await games.enter_async_context(load.playing(_PAUSE)) for load in loads]
            await report("playing")
        await report([[round(wait, 4) for wait in tally.waits] for tally in tallies])


if __name__ == "__main__":
    uvloop.run(_play(*sys.argv[1:]))
