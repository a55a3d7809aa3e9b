"""What one player knows of a game, built from the server's lines."""

from dataclasses import dataclass, field
from random import Random

import click

from proto.text.controls import printable
from proto.wire import marynarz as wire


@dataclass(frozen=True)
class Round:
    starter: int
    numbers: dict[int, int]
    """By id, for those who played."""

    @property
    def loser(self) -> int | None:
        """None if only one played."""
        if len(self.numbers) < 2:
            return None
        return wire.counted_out(sorted(self.numbers), self.starter, sum(self.numbers.values()))

    def explain(self, names: list[str]) -> str:
        if self.loser is None:
            return "Nobody else is left, so nobody loses."
        total = sum(self.numbers.values())
        first = wire.counted_out(sorted(self.numbers), self.starter, 0)
        return (
            f"{' + '.join(map(str, self.numbers.values()))} = {total}. "
            f"Counting {total} on from {names[first]} lands on {names[self.loser]}."
        )


@dataclass
class View:
    """Strategies get one. docs/marynarz-arena.md promises them the fields down to `rounds`."""

    random: Random = field(default_factory=Random)
    me: int = -1
    starter: int = 0
    losses: dict[int, int] = field(default_factory=lambda: dict.fromkeys(range(wire.SEATS), 0))
    """By id, for those who are still in."""
    rounds: list[Round] = field(default_factory=list)
    is_asked: bool = False
    errors_in_a_row: int = 0
    ranking: list[str] = field(default_factory=list)
    """The logins in `KONIEC`."""
    _numbers: dict[int, int] | None = None

    @property
    def has_started(self) -> bool:
        return self.me >= 0

    @property
    def is_out(self) -> bool:
        """By losses."""
        return self.has_started and self.me not in self.losses

    @property
    def has_won(self) -> bool:
        return list(self.losses) == [self.me]

    def losses_of(self, seat: int) -> int:
        """Also of a player who is out."""
        return sum(played.loser == seat for played in self.rounds)

    def hear(self, line: bytes) -> None:
        """Takes any line that follows the login's `OK`, with its newline."""
        try:
            self._hear(line)
        except ValueError:
            raise not_marynarz(line) from None

    def _hear(self, line: bytes) -> None:
        if line == wire.TWOJ_RUCH:
            self.is_asked = True
        elif line == wire.OK:
            self.is_asked, self.errors_in_a_row = False, 0
        elif line == wire.ERROR:
            self.errors_in_a_row += 1
        elif line.startswith(b"RUNDA "):
            first, self.starter = map(int, line.split()[1:])
            self.me = self.me if self.has_started else first
        elif line.startswith(b"KONIEC "):
            self.ranking = printable(line.decode(errors="replace")).split()[1:]
        elif self._numbers is None:
            self._numbers = wire.read_pairs(line)
        else:
            self.rounds.append(Round(self.starter, self._numbers))
            self.losses, self._numbers = wire.read_pairs(line), None


def not_marynarz(line: bytes) -> click.ClickException:
    said = printable(line[:60].decode(errors="replace")).strip()
    return click.ClickException(f"The server said {said!r}, which is not Marynarz. Check the port.")
