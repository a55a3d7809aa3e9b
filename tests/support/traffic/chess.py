"""Chess players who replay legal games, and check each move on both sides of the board."""

import re
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count
from random import Random
from time import perf_counter

import chess

from tests.support.traffic.accounts import PASSWORD
from tests.support.traffic.load import Load
from tests.support.traffic.tcp_client import Wire, expect, expect_equal

_PLIES = 80
_DIFFERENT_GAMES = 200


@cache
def random_game(seed):
    """A random game that is not over: each move as it is sent, and how its line comes back."""
    random, board, moves = Random(seed), chess.Board(), []
    while len(moves) < _PLIES:
        move = random.choice(list(board.legal_moves))
        written = board.lan(move)
        board.push(move)
        if board.is_game_over():
            break
        moves.append((move.uci().encode(), f">{written}</move>\n".encode()))
    return moves


def attribute(line, name):
    return re.search(rb' %s="([^"]*)"' % name, expect(line, b' %s="' % name))[1]


async def enter(load, name, verb=b"login"):
    wire = await load.connect()
    expect(await wire.until(b"\n"), b"<welcome ")
    wire.send(b'<%s name="%s" password="%s"/>\n' % (verb, name, PASSWORD))
    expect(await wire.until(b"\n"), b"<ok ", b' name="%s"' % name)
    return wire


@dataclass
class _Board:
    names: tuple[bytes, bytes]
    seed: int
    wires: tuple[Wire, ...] = ()
    game: bytes = b""
    ply: int = 0


class Boards(Load):
    """An operation is one move, heard by both players. A game ends by resignation."""

    def __init__(self, port, players, plies=_PLIES):
        super().__init__(port)
        self.players = players
        pairs = zip(players[::2], players[1::2], strict=True)
        self._boards = [_Board(pair, seed) for seed, pair in enumerate(pairs)]
        seeds = range(min(len(players), _DIFFERENT_GAMES))
        self._games = [random_game(seed)[:plies] for seed in seeds]

    async def open(self):
        await self.each(self._sit_down, self._boards)

    def scripts(self, tally):
        return [self._play(board, tally) for board in self._boards]

    def checkpoint(self):
        """Returns a function that makes the players expect the games as they are now."""
        boards = [replace(board) for board in self._boards]
        return partial(setattr, self, "_boards", boards)

    async def audit(self):
        await super().audit()
        for board in self._boards:
            expect_equal([wire.unread for wire in board.wires], [b"", b""])

    async def _sit_down(self, board):
        board.wires = tuple([await enter(self, name) for name in board.names])
        if board.game:
            await _both_hear(board, b"<game ", b' id="%s"' % board.game, b' ply="%d"' % board.ply)
        else:
            await _begin(board)

    async def _play(self, board, tally):
        while tally.is_running:
            moves = self._games[board.seed % len(self._games)]
            if board.ply < len(moves):
                sent, heard = moves[board.ply]
                started = perf_counter()
                board.wires[board.ply % 2].send(b'<move game="%s">%s</move>\n' % (board.game, sent))
                board.ply += 1
                await _both_hear(board, heard, b' ply="%d"' % board.ply, board.game)
                tally.done(started)
                await tally.rest()
            else:
                board.wires[1].send(b'<resign game="%s"/>\n' % board.game)
                await _both_hear(board, b"<end ", b' result="1-0"', board.game)
                board.seed += 1
                await _begin(board)


async def _begin(board):
    white, black = board.wires
    white.send(b'<invite to="%s" color="white"/>\n' % board.names[1])
    board.game, board.ply = attribute(await _both_hear(board, b"<invite "), b"game"), 0
    black.send(b'<accept game="%s"/>\n' % board.game)
    await _both_hear(board, b"<game ", b' id="%s"' % board.game)


async def _both_hear(board, *parts):
    white, black = board.wires
    expect(await white.until(b"\n"), *parts)
    return expect(await black.until(b"\n"), *parts)


class Newcomers(Load):
    """An operation is one registration, with real hashing. A doubled one would be refused."""

    def __init__(self, port):
        super().__init__(port)
        self._numbers = count()
        self._newest = None

    async def open(self):
        if self._newest:
            self.hang_up(await enter(self, self._newest))

    def scripts(self, tally):
        return [self._register(tally)]

    async def _register(self, tally):
        while tally.is_running:
            self._newest, started = b"nowy%d" % next(self._numbers), perf_counter()
            self.hang_up(await enter(self, self._newest, b"register"))
            tally.done(started)
            await tally.rest()


class Onlookers(Load):
    """Logged in, and idle."""

    def __init__(self, port, players):
        super().__init__(port)
        self._players = players

    async def open(self):
        await self.each(lambda name: enter(self, name), self._players)
