"""`marynarz results` and `marynarz replay`: stored games, from the server's web port."""

import dataclasses
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

import click

from clients.marynarz import options, view
from clients.marynarz.server_connection import NoServer
from clients.marynarz.terminal_tables import show, table
from proto.messages.marynarz import Leader, Player, Replay, Round, Summary
from proto.text.controls import printable
from proto.wire.marynarz import MOST_ERRORS

_PATIENCE = 10
_INDENT = " " * 16
_WHY = {
    "timeout": "no answer in time",
    "bad-lines": f"more than {MOST_ERRORS} bad lines in a row",
    "disconnected": "disconnected",
}

_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.command()
@options.address("web")
@click.option("--limit", type=click.IntRange(1, 100), default=10, help="Rows in each table.")
@_as_json
def results(host: str, port: int, limit: int, as_json: bool) -> None:
    """Show the leaderboard and the latest games."""
    with _reading(f"{host}:{port}"):
        found = _get(host, port, f"leaderboard?limit={limit}")
        found |= _get(host, port, f"games?limit={limit}")
        leaders = [Leader(**leader) for leader in found["leaders"]]
        games = [_summary(game) for game in found["games"]]
    if as_json:
        click.echo(json.dumps(found, indent=2))
    elif not games:
        click.echo("No game has finished yet. Try: marynarz play --bots")
    else:
        board = [
            (rank, leader.login, leader.games, leader.wins, f"{leader.wins / leader.games:.0%}")
            for rank, leader in enumerate(leaders, 1)
        ]
        latest = [(g.id, _date(g.started), g.rounds, *_places(g)) for g in games]
        show(table((">#", "Login", ">Games", ">Wins", ">Win rate"), board), "")
        show(table((">Game", "Started", ">Rounds", "Winner", "Second", "Third"), latest))


@click.command()
@click.argument("game", metavar="ID")
@options.address("web")
@_as_json
def replay(game: str, host: str, port: int, as_json: bool) -> None:
    """Show a stored game round by round.

    ID is a number from `marynarz results`, or a file from `marynarz arena --replays`.
    """
    is_number = game.isascii() and game.isdigit()
    if not is_number and not Path(game).is_file():
        raise click.ClickException(f"{game} is neither a game's number nor a file.")
    with _reading(f"{host}:{port}" if is_number else game):
        found = (
            _get(host, port, f"game?id={game}")
            if is_number
            else json.loads(Path(game).read_bytes())
        )
        stored = Replay(_summary(found["game"]), tuple(Round(**one) for one in found["rounds"]))
        lines = [json.dumps(dataclasses.asdict(stored), indent=2)] if as_json else [*_story(stored)]
    click.echo("\n".join(lines))


def _story(stored: Replay) -> Iterator[str]:
    game = stored.game
    names = [printable(player.login) for player in game.players]
    if len(set(names)) < len(names):
        names = [f"{name} ({seat})" for seat, name in enumerate(names)]
    yield f"Game {game.id}, {_date(game.started)}: {', '.join(names)}"
    yield "Round  Losses"
    losses = [0] * len(names)
    for number, stored_round in enumerate(stored.rounds, 1):
        numbers = {seat: shown for seat, shown in enumerate(stored_round.numbers) if shown}
        played = view.Round(stored_round.starter, numbers)
        if played.loser is not None:
            losses[played.loser] += 1
        yield from _thrown_out(game, names, number)
        yield f"{number:>5}  {':'.join(map(str, losses)):<9}{played.explain(names)}"
        if played.loser is not None and losses[played.loser] == game.loss_limit:
            yield f"{_INDENT}{names[played.loser]} is out."
    yield from _thrown_out(game, names, len(stored.rounds) + 1)
    if game.interrupted:
        yield "The server stopped in mid-game, so this game has no winner and does not count."
        return
    places = sorted((p.place, name) for p, name in zip(game.players, names, strict=True) if p.place)
    yield "  ".join(f"{place}. {name}" for place, name in places) or "The game is still going on."


def _thrown_out(game: Summary, names: list[str], number: int) -> Iterator[str]:
    for name, player in zip(names, game.players, strict=True):
        if player.left in _WHY and player.left_in_round == number:
            yield f"{_INDENT}{name} is thrown out in round {number}: {_WHY[player.left]}."


def _places(game: Summary) -> list[str]:
    if game.interrupted:
        return ["none (interrupted)"]
    return [
        player.login + ("" if player.left in (None, "losses") else f" ({player.left})")
        for player in sorted(game.players, key=lambda player: player.place or 0)
    ]


def _date(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment):%Y-%m-%d %H:%M}"


def _summary(fields: Any) -> Summary:
    last = fields["last_round"]
    players = tuple(Player(**player) for player in fields["players"])
    return Summary(**fields | {"players": players, "last_round": last and Round(**last)})


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except (HTTPException, LookupError, OSError, TypeError, ValueError):
        raise click.ClickException(f"Cannot read Marynarz results from {source}.") from None


def _get(host: str, port: int, route: str) -> Any:
    with closing(HTTPConnection(host, port, timeout=_PATIENCE)) as connection:
        try:
            connection.connect()
        except OSError as error:
            raise NoServer(host, port, error) from None
        try:
            connection.request("GET", f"/api/marynarz/{route}")
            found = json.load(connection.getresponse())
        except (HTTPException, OSError):
            raise click.ClickException(
                f"{host}:{port} does not answer HTTP. Give the server's web port."
            ) from None
    if "error" in found:
        raise click.ClickException(printable(found["text"]))
    return found
