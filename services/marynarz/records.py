"""The stored forms of a game and of a connection."""

from collections.abc import Iterable

from msgspec import Struct

from proto import records
from proto.messages.base import pack, unpack
from proto.messages.delivery import Conn
from proto.records import Record
from services.marynarz.rules.game import Departure, Game, Player
from services.marynarz.table import Table

_TUPLE_START = b"\x93\x93"
"""Release 0.1 stored three arrays, the first of three players. A record starts with a string."""


class ConnectionState(Record):
    form = "marynarz.Connection"
    arrival: int = 0
    """Orders the queue for a table."""
    errors: int = 0
    """Bad lines since the last good answer."""


class SavedDeparture(Struct):
    moment: int
    round: int
    reason: str


class SavedPlayer(Struct, omit_defaults=True):
    login: str
    losses: int = 0
    number: int | None = None
    is_late: bool = False
    departure: SavedDeparture | None = None


class SavedGame(Record, omit_defaults=True):
    form = "marynarz.Game"
    players: list[SavedPlayer]
    loss_limit: int
    starter: int
    history: bytes
    conns: tuple[Conn, ...]
    started: float
    ended: float | None = None
    is_practice: bool = False
    is_interrupted: bool = False


def dump_table(table: Table) -> bytes:
    game = table.game
    players = [
        SavedPlayer(
            p.login, p.losses, p.number, p.is_late, p.departure and SavedDeparture(*p.departure)
        )
        for p in game.players
    ]
    return records.dump(
        SavedGame(
            players,
            game.loss_limit,
            game.starter,
            game.history,
            table.conns,
            table.started,
            table.ended,
            table.is_practice,
            table.is_interrupted,
        )
    )


def load_table(id: int, stored: bytes) -> Table:
    saved = records.load(SavedGame, _as_record(stored) if stored[:2] == _TUPLE_START else stored)
    players = [
        Player(p.login, p.losses, p.number, p.is_late, _departure(p.departure))
        for p in saved.players
    ]
    game = Game(players, saved.loss_limit, saved.starter, saved.history)
    return Table(
        id, game, saved.conns, saved.is_practice, saved.started, saved.ended, saved.is_interrupted
    )


def _departure(saved: SavedDeparture | None) -> Departure | None:
    return Departure(saved.moment, saved.round, saved.reason) if saved else None


def _as_record(stored: bytes) -> bytes:
    """Turns a game of release 0.1 into version 1 of `SavedGame`, and so never changes.

    This runs on reading, because a migration's time would grow with the number of games kept.
    """
    players, game, table = unpack(stored)
    fields = _named("loss_limit starter history", game)
    fields |= _named("conns is_practice started ended is_interrupted", table)
    fields["players"] = [
        _named("login losses number is_late", player)
        | {"departure": departure and _named("moment round reason", departure)}
        for *player, departure in players
    ]
    return pack(("marynarz.Game", 1, fields))


def _named(names: str, values: Iterable[object]) -> dict[str, object]:
    return dict(zip(names.split(), values, strict=True))
