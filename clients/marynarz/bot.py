"""`marynarz bot`. The arena also runs this module, to keep a user's strategy in its own process."""

import asyncio
import random
from random import Random

import click

from clients.marynarz import options, strategies
from clients.marynarz.server_connection import ServerConnection
from clients.marynarz.view import View
from proto.wire.marynarz import LONGEST_LOGIN


@click.command()
@options.address("marynarz")
@click.option("--login", callback=options.valid_login, help="[default: the strategy's name]")
@click.option("--strategy", default="random", show_default=True, help=f"{strategies.NAMES}.")
@click.option("--games", type=click.IntRange(1), default=1, help="How many, one after another.")
@click.option("--seed", type=int, help="Makes its choices repeatable.")
def bot(
    host: str, port: int, login: str | None, strategy: str, games: int, seed: int | None
) -> None:
    """Let a strategy play on a server."""
    random.seed(seed)  # a user's strategy may use the module's own generator
    choose, chance = strategies.load(strategy), Random(seed)
    name = login or strategy.rpartition("/")[2][-LONGEST_LOGIN:]

    async def play_all() -> None:
        wins = 0
        for game in range(1, games + 1):
            view = View(chance)
            await (await ServerConnection.take(host, port, name, view)).play(choose)
            if not view.ranking:
                cause = ": the answer came too late" if view.is_asked else ""
                raise click.ClickException(f"The server closed the connection{cause}.")
            wins += view.has_won
            result = "won" if view.has_won else "lost"
            click.echo(f"Game {game}: {result}. KONIEC {' '.join(view.ranking)}")
        if games > 1:
            click.echo(f"Won {wins} of {games}.")

    asyncio.run(play_all())


if __name__ == "__main__":
    bot()
