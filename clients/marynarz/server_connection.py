"""One connection to a server, for one game."""

import asyncio
import os
from collections.abc import Callable
from typing import Self

import click

from clients.marynarz.view import View, not_marynarz
from proto.wire import marynarz as wire

_GREETING_SECONDS = 15


class NoServer(click.ClickException):
    def __init__(self, host: str, port: int, error: Exception) -> None:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else getattr(error, "strerror", None)
        super().__init__(
            f"Cannot reach {host}:{port}: {cause or 'no answer'}. Is the server running?"
        )


class ServerConnection:
    def __init__(self, view: View, reader: asyncio.StreamReader, writer: asyncio.StreamWriter):
        self.view, self._reader, self._writer = view, reader, writer
        self._peeked = b""

    @classmethod
    async def connect(cls, host: str, port: int, view: View) -> Self:
        try:
            async with asyncio.timeout(_GREETING_SECONDS):
                return cls(view, *await asyncio.open_connection(host, port))
        except (OSError, UnicodeError) as error:
            raise NoServer(host, port, error) from None

    @classmethod
    async def take(cls, host: str, port: int, login: str, view: View) -> Self:
        """Returns once the server has accepted the login."""
        server = await cls.connect(host, port, view)
        server.send(wire.login_line(login))
        try:
            await asyncio.wait_for(server.expect(wire.WITAM), _GREETING_SECONDS)
        except TimeoutError as error:
            raise NoServer(host, port, error) from None
        await server.expect(wire.OK)
        return server

    async def peek(self) -> bytes:
        """What `hear` will return next."""
        self._peeked = self._peeked or await self._line()
        return self._peeked

    async def hear(self) -> bytes:
        """The next line, already taken into the view; nothing once the server has closed."""
        line, self._peeked = self._peeked or await self._line(), b""
        if line:
            self.view.hear(line)
        return line

    def send(self, line: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(line)

    def answer(self, number: int) -> None:
        self.send(b"%d\n" % number)

    async def play(self, strategy: Callable[[View], int]) -> None:
        try:
            while line := await self.hear():
                if line == wire.TWOJ_RUCH:
                    self.answer(strategy(self.view))
        finally:
            self.leave()

    def leave(self) -> None:
        self._writer.close()

    async def expect(self, expected: bytes) -> None:
        if (line := await self._line()) == expected:
            return
        self.leave()
        if line in (b"", wire.ERROR):
            raise click.ClickException("The server refused the login. It may be full or stopping.")
        raise not_marynarz(line)

    async def _line(self) -> bytes:
        try:
            line = await self._reader.readuntil()
        except (OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
            return b""
        return line.rstrip() + b"\n"
