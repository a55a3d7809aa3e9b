"""Gets three participants to one table, in their order. The server seats logins as they come."""

import asyncio

from clients.marynarz.arena.participants import Participant
from clients.marynarz.options import LOOPBACK
from clients.marynarz.server_connection import ServerConnection
from proto.wire import marynarz as wire

_FIRST_LINES = [wire.round_line(1, seat, starter=0) for seat in range(wire.SEATS)]


class Seater:
    def __init__(self, port: int) -> None:
        self._port = port
        self._one_table = asyncio.Lock()

    async def seat(self, participants: list[Participant]) -> list[ServerConnection]:
        return await self._together(participants) or await self._one_by_one(participants)

    async def _together(self, participants: list[Participant]) -> list[ServerConnection] | None:
        """Holds up the other tables for one round trip, not three. Rarely, logins change places."""
        connections = [
            await ServerConnection.connect(LOOPBACK, self._port, participant.view)
            for participant in participants
        ]
        for connection in connections:
            await connection.expect(wire.WITAM)
        async with self._one_table:
            for connection, participant in zip(connections, participants, strict=True):
                connection.send(wire.login_line(_login(participant)))
            for connection in connections:
                await connection.expect(wire.OK)
        if [await connection.peek() for connection in connections] == _FIRST_LINES:
            return connections
        for connection in connections:
            connection.leave()
        return None

    async def _one_by_one(self, participants: list[Participant]) -> list[ServerConnection]:
        async with self._one_table:
            return [
                await ServerConnection.take(LOOPBACK, self._port, _login(c), c.view)
                for c in participants
            ]


def _login(participant: Participant) -> str:
    return participant.login or "bot"
