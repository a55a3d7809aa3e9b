"""The tournament's table."""

from collections import Counter
from dataclasses import dataclass, field
from math import sqrt

from clients.marynarz.arena.participants import Participant
from clients.marynarz.programs.roster import Entry
from proto.wire.marynarz import SEATS

_Z_95 = 1.959964


@dataclass
class Standing:
    entry: Entry
    places: list[int] = field(default_factory=lambda: [0] * SEATS)
    seats: list[int] = field(default_factory=lambda: [0] * SEATS)
    faults: Counter[str] = field(default_factory=Counter)
    """How many games had each kind of fault."""
    first_faults: dict[str, tuple[int, str]] = field(default_factory=dict)
    """The first game with each kind, and what happened in it."""
    logins: set[str] = field(default_factory=set)

    def add(self, game: int, seat: int, place: int, participant: Participant) -> None:
        self.seats[seat] += 1
        self.places[place - 1] += 1
        if participant.login:
            self.logins.add(participant.login)
        for kind, detail in participant.faults:
            self.faults[kind] += 1
            self.first_faults[kind] = min(
                (game, detail), self.first_faults.get(kind, (game, detail))
            )

    @property
    def games(self) -> int:
        return sum(self.seats)

    @property
    def wins(self) -> int:
        return self.places[0]

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the win rate, which holds near 0 and 1 too."""
        square = _Z_95**2
        middle = (self.wins + square / 2) / (self.games + square)
        reach = _Z_95 * sqrt(self.wins * (1 - self.win_rate) + square / 4) / (self.games + square)
        return max(0.0, middle - reach), min(1.0, middle + reach)


def ranked(standings: list[Standing]) -> list[tuple[int, Standing]]:
    """By wins, then by second places. Equals share a rank."""
    ranks = [1 + sum(other.places > one.places for other in standings) for one in standings]
    return sorted(zip(ranks, standings, strict=True), key=lambda pair: pair[0])


def shared_logins(standings: list[Standing]) -> dict[str, list[str]]:
    """The names of different programs that gave one login. Copies of one program do not count."""
    users: dict[str, list[Entry]] = {}
    for standing in standings:
        for login in standing.logins:
            users.setdefault(login, []).append(standing.entry)
    return {
        login: [entry.name for entry in entries]
        for login, entries in sorted(users.items())
        if len({(entry.bot, entry.folder) for entry in entries}) > 1
    }
