"""Takes to every gateway what the accounts service has permitted an organiser."""

import asyncio
from contextlib import suppress
from typing import Any

from gateway.bus_client import BusClient
from proto.messages.base import Answer, Message, Request
from proto.messages.online import ListOnline, Online
from proto.messages.organisers import PermitAnnouncement, PermitKick, PermitListOnline
from proto.messages.processes import BROKER, Announce, Kick, ListProcesses, Reached

_PATIENCE = 2.0


async def carry_out(bus: BusClient, permitted: Request[Any]) -> Message | None:
    """None for a request that asks nothing of the gateways."""
    match permitted:
        case PermitKick(name, reason):
            reached = await _ask_all(bus, Kick(name, reason))
        case PermitAnnouncement(text):
            reached = await _ask_all(bus, Announce(text))
        case PermitListOnline():
            parts = await _ask_all(bus, ListOnline())
            return Online.of(player for part in parts for player in part.players)
        case _:
            return None
    return Reached(sum(each.connections for each in reached))


async def _ask_all(bus: BusClient, request: Request[Answer]) -> list[Answer]:
    answers: list[Answer] = []

    async def ask(address: str) -> None:
        with suppress(TimeoutError):  # one that is being replaced may end at any moment
            answers.append(await bus.ask(address, request, seconds=_PATIENCE))

    statuses = (await bus.ask(BROKER, ListProcesses())).statuses
    await asyncio.gather(*(ask(each.address) for each in statuses if each.kind == "gateway"))
    return answers
