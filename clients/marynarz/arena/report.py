"""The standings as a table, as JSON and as CSV."""

import json

import click

from clients.marynarz.arena.standings import Standing, ranked, shared_logins
from clients.marynarz.programs import batch
from clients.marynarz.terminal_tables import show, table


def print_table(standings: list[Standing]) -> None:
    rows = [
        (
            *(rank, one.entry.name, one.games, *one.places, f"{one.win_rate:.1%}"),
            *("{:.1%}-{:.1%}".format(*one.interval), _faults(one)),
        )
        for rank, one in ranked(standings)
    ]
    headings = ">#", "Bot", ">Games", ">1st", ">2nd", ">3rd", ">Win rate", ">95% interval", "Faults"
    show(table(headings, rows))
    click.echo("\nChance alone wins 33.3%. Where two intervals overlap, the order may be luck.")
    for _, one in ranked(standings):
        for kind, (game, detail) in sorted(one.first_faults.items()):
            click.echo(f"{one.entry.name}: {kind}, first in game {game}: {detail}")
    for login, names in shared_logins(standings).items():
        click.echo(f"{', '.join(names)}: share the login {login}, which changes no result")


def print_json(standings: list[Standing], seed: int, games: int) -> None:
    bots = [
        {
            "rank": rank,
            "name": one.entry.name,
            "games": one.games,
            "wins": one.wins,
            "places": one.places,
            "seats": one.seats,
            "win_rate": round(one.win_rate, 4),
            "interval": [round(end, 4) for end in one.interval],
            "faults": dict(sorted(one.faults.items())),
            "first_faults": {
                kind: {"game": game, "detail": detail}
                for kind, (game, detail) in sorted(one.first_faults.items())
            },
        }
        for rank, one in ranked(standings)
    ]
    result = {"seed": seed, "games": games, "bots": bots, "shared_logins": shared_logins(standings)}
    click.echo(json.dumps(result, indent=2))


def print_csv(standings: list[Standing]) -> None:
    headings = "rank name games wins second third win_rate interval_low interval_high faults"
    rows = [
        (
            *(rank, one.entry.name, one.games, *one.places),
            *(round(rate, 4) for rate in (one.win_rate, *one.interval)),
            _faults(one),
        )
        for rank, one in ranked(standings)
    ]
    batch.print_csv([headings.split(), *rows])


def _faults(standing: Standing) -> str:
    return ", ".join(f"{kind} {games}" for kind, games in sorted(standing.faults.items()))
