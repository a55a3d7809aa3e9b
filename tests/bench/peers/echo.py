"""The echo server, the bare relay, and the clients that load them."""

import sys
from time import perf_counter

from tests.bench.peers import echo_server, relay_server
from tests.bench.peers.program import Program
from tests.support.traffic.load import Load
from tests.support.traffic.tcp_client import expect_equal


class Echo(Program):
    name = "echo server"

    def command(self):
        return [sys.executable, "-P", echo_server.__file__, str(self.port)]


class Relay(Program):
    name = "bare relay"

    def command(self):
        return [sys.executable, "-P", relay_server.__file__, str(self.port)]


class Echoes(Load):
    def __init__(self, port, clients):
        super().__init__(port)
        self._clients = clients

    async def open(self):
        self._open = await self.each(lambda _: self.connect(), range(self._clients))

    def scripts(self, tally):
        return [self._call(wire, tally) for wire in self._open]

    async def _call(self, wire, tally):
        while tally.is_running:
            line, started = b"echo %d\n" % tally.count, perf_counter()
            wire.send(line)
            expect_equal(await wire.until(b"\n"), line)
            tally.done(started)
