"""A human player: at a terminal, or behind a pipe."""

import asyncio
import os
import sys
import termios
import threading
import time
import tty
from collections.abc import Iterator
from contextlib import contextmanager

import click
from rich.live import Live

from clients.marynarz.play import screen
from clients.marynarz.server_connection import ServerConnection
from proto.settings import Settings
from proto.wire import marynarz as wire

_FRAME = 0.1
_LEAVE_KEYS = (b"q", b"Q", b"\x04", b"")


class Left(Exception):
    """The person has chosen to go."""


@contextmanager
def _single_keys() -> Iterator[None]:
    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)


def _next_key() -> bytes:
    # One read takes a whole escape sequence, so the digits in it answer nothing.
    return os.read(sys.stdin.fileno(), 64)[:1]


def is_ready() -> bool:
    """`click.pause` would lose a key that comes right after its prompt."""
    with _single_keys():
        click.echo("Press any key to start.")
        return _next_key() not in _LEAVE_KEYS


class AtTerminal:
    def __init__(self, server: ServerConnection, settings: Settings) -> None:
        self._server, self._settings = server, settings
        self._deadline: float | None = None
        self._has_left = False

    async def play(self) -> None:
        listening = asyncio.create_task(self._listen())
        with self._keys(), Live(auto_refresh=False) as live:
            while not listening.done():
                await asyncio.wait([listening], timeout=_FRAME)
                left = self._deadline and max(0.0, self._deadline - time.monotonic())
                live.update(screen.draw(self._server.view, self._settings, left), refresh=True)
        await listening
        if self._has_left:
            raise Left

    async def _listen(self) -> None:
        while line := await self._server.hear():
            if line == wire.TWOJ_RUCH:
                self._deadline = time.monotonic() + self._settings.marynarz_timeout

    def _read_key(self) -> None:
        key = _next_key()
        if key in _LEAVE_KEYS:
            self._has_left = True
            self._server.leave()
        elif key.isdigit() and self._deadline:
            self._deadline = None
            self._server.answer(int(key) or 10)

    @contextmanager
    def _keys(self) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        with _single_keys():
            loop.add_reader(sys.stdin, self._read_key)
            try:
                yield
            finally:
                loop.remove_reader(sys.stdin)


class OnPipe:
    """Takes one line of input for each prompt, and prints plain lines."""

    def __init__(self, server: ServerConnection) -> None:
        self._server = server
        self._wanted = threading.Semaphore(0)
        self._has_left = False

    async def play(self) -> None:
        view, told = self._server.view, 0
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._read, args=(loop,), daemon=True).start()
        while line := await self._server.hear():
            if line == wire.TWOJ_RUCH:
                click.echo(f"Your number? ({screen.names(view)[view.starter]} to start)")
                self._wanted.release()
            elif len(view.rounds) > told:
                told += 1
                click.echo(screen.account(view, told))
        if self._has_left:
            raise Left

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        # Unbuffered, because a daemon thread must hold no lock when Python exits.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as lines:
            while self._wanted.acquire():
                loop.call_soon_threadsafe(self._take, lines.readline())

    def _take(self, line: bytes) -> None:
        if line.strip() == b"0":
            self._server.answer(10)
        elif number := wire.read_number(line):
            self._server.answer(number)
        elif line[:1] in _LEAVE_KEYS:
            self._has_left = True
            self._server.leave()
        else:
            click.echo("Give a number from 1 to 10.")
            self._wanted.release()
