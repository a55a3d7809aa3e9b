"""Plays the schedule on a server."""

import asyncio
import time
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import click

from clients.marynarz import strategies
from clients.marynarz.arena import match
from clients.marynarz.arena.participants import (
    ABSENT,
    Fault,
    Participant,
    ProgramParticipant,
    StrategyParticipant,
)
from clients.marynarz.arena.schedule import Triple
from clients.marynarz.arena.seating import Seater
from clients.marynarz.arena.standings import Standing
from clients.marynarz.programs.launcher import Launcher
from clients.marynarz.programs.roster import Entry

_TRIES = 3
"""A program that connects in none of so many first games forfeits the rest at once."""


@dataclass
class Tournament:
    standings: list[Standing]
    launcher: Launcher
    seater: Seater
    seed: int
    replays: Path | None
    loss_limit: int
    _first_tries: dict[Entry, list[asyncio.Task[Participant]]] = field(default_factory=dict)

    async def play(self, game: tuple[int, Triple]) -> None:
        number, triple = game
        started, seeds = time.time(), Random(f"{self.seed}/{number}")
        standings = [self.standings[index] for index in triple]
        arrivals = (
            self._participant(standing.entry, seeds.getrandbits(31)) for standing in standings
        )
        if self.launcher.has_fixed_port:
            participants = [await arrival for arrival in arrivals]
        else:
            participants = await asyncio.gather(*arrivals)
        connections = await self.seater.seat(participants)
        await asyncio.gather(
            *(one.play(server) for one, server in zip(participants, connections, strict=True))
        )
        if not any(participant.view.has_won or participant.faults for participant in participants):
            raise click.ClickException(f"The arena's own server broke off game {number}.")
        for seat, place in enumerate(match.places(participants)):
            standings[seat].add(number, seat, place, participants[seat])
        if self.replays:
            match.save(self.replays, number, participants, started, self.loss_limit)

    async def _participant(self, entry: Entry, seed: int) -> Participant:
        if entry.problem:
            return Participant(entry, seed, Fault(ABSENT, entry.problem))
        if strategy := strategies.built_in(entry.bot):
            return StrategyParticipant(entry, seed, strategy)
        # The first in the schedule, not the first to end, so that one seed gives one result.
        tries = self._first_tries.setdefault(entry, [])
        if len(tries) < _TRIES:
            tries.append(
                asyncio.create_task(ProgramParticipant(entry, seed, self.launcher).arrive())
            )
            return await tries[-1]
        for attempt in tries:
            if all(fault.kind != ABSENT for fault in (await attempt).faults):
                return await ProgramParticipant(entry, seed, self.launcher).arrive()
        return Participant(entry, seed, Fault(ABSENT, f"missed its first {_TRIES} games"))
