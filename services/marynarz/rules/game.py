"""One game, from the first prompt to the places."""

from dataclasses import dataclass
from typing import NamedTuple

from proto.wire.marynarz import SEATS, counted_out

LOSSES, TIMEOUT, BAD_LINES, DISCONNECTED = "losses", "timeout", "bad-lines", "disconnected"

_NOBODY = 255
_ROUND_SIZE = SEATS + 2


class Departure(NamedTuple):
    moment: int
    """Rises through the game. Those who leave together share one."""
    round: int
    reason: str


class Round(NamedTuple):
    starter: int
    numbers: tuple[tuple[int, int], ...]
    """The seat and the number of each who played."""
    loser: int | None


@dataclass(slots=True)
class Player:
    login: str
    losses: int = 0
    number: int | None = None
    is_late: bool = False
    departure: Departure | None = None

    @property
    def is_asked(self) -> bool:
        return not (self.number or self.is_late or self.departure)


@dataclass(slots=True)
class Game:
    players: list[Player]
    loss_limit: int
    starter: int = 0
    history: bytes = b""
    """Five bytes a round (starter, loser, numbers), so that saving a game stays cheap."""

    @property
    def round(self) -> int:
        """The number of the round being played."""
        return len(self.history) // _ROUND_SIZE + 1

    @property
    def still_in(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if not player.departure]

    @property
    def is_waiting(self) -> bool:
        first, second, third = self.players
        return first.is_asked or second.is_asked or third.is_asked

    @property
    def is_decided(self) -> bool:
        """From now on nothing changes the places."""
        return len(self.still_in) <= 1

    def throw_out(self, seats: list[int], reason: str) -> None:
        moment = sum(player.departure is not None for player in self.players)
        for seat in seats:
            self.players[seat].departure = Departure(moment, self.round, reason)

    def throw_out_late(self) -> list[int]:
        """All who missed one deadline leave at one moment, in whatever order it was reported."""
        late = [seat for seat in self.still_in if self.players[seat].is_late]
        if late:
            self.throw_out(late, TIMEOUT)
        return late

    def finish_round(self) -> Round | None:
        """Counts out the loser, once all have answered. None if no player is left."""
        seats = self.still_in
        if not seats:
            return None
        numbers = [0] * SEATS
        for seat in seats:
            player = self.players[seat]
            numbers[seat], player.number = player.number or 0, None
        loser = counted_out(seats, self.starter, sum(numbers)) if len(seats) > 1 else None
        played = Round(self.starter, tuple([(seat, numbers[seat]) for seat in seats]), loser)
        if loser is not None:
            self.players[loser].losses += 1
            if self.players[loser].losses >= self.loss_limit:
                self.throw_out([loser], LOSSES)
                seats.remove(loser)
        self.history += bytes((self.starter, _NOBODY if loser is None else loser, *numbers))
        self.starter = counted_out(seats, self.starter + 1, 0)
        return played

    def ranking(self) -> list[int]:
        """The seats, winner first."""

        def rank(seat: int) -> tuple[int, int]:
            player = self.players[seat]
            return -(player.departure.moment if player.departure else SEATS), player.losses

        return sorted(range(SEATS), key=rank)

    def past_round(self, number: int) -> Round:
        starter, loser, *numbers = self.history[(number - 1) * _ROUND_SIZE : number * _ROUND_SIZE]
        played = tuple((seat, shown) for seat, shown in enumerate(numbers) if shown)
        return Round(starter, played, None if loser == _NOBODY else loser)
