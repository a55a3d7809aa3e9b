"""Starts bots' commands. Each start gets a port of its own, which tells whose connection it is."""

import asyncio
import json
import os
import re
import signal
import socket
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import click

from clients.marynarz.options import LOOPBACK
from clients.marynarz.programs import bot_supervisor
from clients.marynarz.programs.bot_connection import BotConnection
from clients.marynarz.programs.roster import Entry
from proto.text.controls import printable


@dataclass(frozen=True)
class ExitReport:
    status: int | None
    """None if it had to be killed."""
    left_children: bool
    output: str
    """The end of what it printed."""

    def describe(self) -> str:
        if self.status is None:
            return "had to be killed"
        if self.status < 0:
            return f"died of signal {-self.status} ({signal.strsignal(-self.status)})"
        return f"exited with status {self.status}"

    def complaint(self) -> str:
        """The line that best explains a crash. Java and Node print much after it."""
        lines = self.last_words(40)
        named = [line for line in lines if re.search(r"(Error|Exception)(:|$)", line)]
        return (named or lines or [""])[-1].strip()

    def last_words(self, count: int) -> list[str]:
        lines = (printable(line).rstrip()[:200] for line in self.output.splitlines())
        return [line for line in lines if line][-count:]


class Program:
    """One run of a bot."""

    def __init__(self, process: Process, listener: socket.socket, done: Callable[[], None]) -> None:
        self._supervisor, self._listener, self._done = process, listener, done
        self._connections: list[BotConnection] = []
        self._news, self._paused, self._ended = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._report = asyncio.create_task(self._hear_supervisor())

    async def connection(self) -> BotConnection | None:
        """Its next connection, or None if it has ended without one."""
        loop = asyncio.get_running_loop()
        while not (accepted := _accept(self._listener)):
            if self._ended.is_set():
                return None
            self._news.clear()
            loop.add_reader(self._listener, self._news.set)
            try:
                await self._news.wait()
            finally:
                loop.remove_reader(self._listener)
        self._connections.append(BotConnection(*await asyncio.open_connection(sock=accepted)))
        return self._connections[-1]

    async def pause(self) -> None:
        self.order(bot_supervisor.PAUSE)
        await self._paused.wait()

    def resume(self) -> None:
        if self._paused.is_set():
            self.order(bot_supervisor.RESUME)

    def order(self, line: bytes) -> None:
        if self._supervisor.stdin and not self._supervisor.stdin.is_closing():
            self._supervisor.stdin.write(line)

    async def stop(self, grace: float) -> ExitReport:
        """Gives it `grace` seconds to end by itself."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._ended.wait(), grace)
        self.order(bot_supervisor.STOP)
        ending = await self._report
        for connection in self._connections:
            connection.close()
        self._done()
        return ending

    async def _hear_supervisor(self) -> ExitReport:
        assert self._supervisor.stdout
        while True:
            line = await self._supervisor.stdout.readline()
            self._paused.set()
            if line in (bot_supervisor.PAUSE, bot_supervisor.RESUME):
                continue
            self._ended.set()
            self._news.set()
            if line != bot_supervisor.ENDED:
                return (
                    ExitReport(*json.loads(line))
                    if line
                    else ExitReport(-signal.SIGKILL, False, "")
                )


class Launcher:
    """A context manager: on exit, no process that it started is alive."""

    def __init__(self, fixed_port: int | None, start_seconds: float) -> None:
        self.start_seconds = start_seconds
        """How long a bot may take to connect and log in."""
        self._fixed = _listen(fixed_port) if fixed_port else None
        self._supervisors: list[Process] = []
        self._idle: list[Process] = []

    @property
    def has_fixed_port(self) -> bool:
        """On a shared port only timing identifies a connection, so start one bot at a time."""
        return self._fixed is not None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for process in self._supervisors:
            assert process.stdin
            process.stdin.close()
        for process in self._supervisors:
            await process.wait()

    async def start(self, entry: Entry, seed: int) -> Program:
        process = self._idle.pop() if self._idle else await self._new_supervisor()
        listener = self._fixed or _listen(0)
        while stale := _accept(listener):
            stale.close()

        def done() -> None:
            if listener is not self._fixed:
                listener.close()
            if process.stdout and not process.stdout.at_eof():
                self._idle.append(process)

        program = Program(process, listener, done)
        command = entry.command_line(LOOPBACK, listener.getsockname()[1], seed)
        program.order(json.dumps([command, str(entry.folder)]).encode() + b"\n")
        return program

    async def _new_supervisor(self) -> Process:
        # In a session of its own, so that Ctrl-C reaches only us and the supervisor can clear up.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", bot_supervisor.__file__),
            stdin=PIPE,
            stdout=PIPE,
            start_new_session=True,
        )
        self._supervisors.append(process)
        return process


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise click.ClickException(f"Cannot listen on {LOOPBACK}:{port}: {cause}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    listener.setblocking(False)
    return listener


def _accept(listener: socket.socket) -> socket.socket | None:
    try:
        return listener.accept()[0]
    except (BlockingIOError, ConnectionAbortedError):
        return None
