"""The command line of `marynarz play`."""

import asyncio
import os
import sys

import click
from click.core import ParameterSource

from clients.marynarz import options, strategies
from clients.marynarz.play import screen
from clients.marynarz.play.human_player import AtTerminal, Left, OnPipe, is_ready
from clients.marynarz.server_connection import NoServer, ServerConnection
from clients.marynarz.view import View
from proto import settings

_BOTS = {"Majtek": strategies.at_random, "Bosman": strategies.learner}
_SEATING_SECONDS = 0.1


@click.command()
@options.address("marynarz")
@click.option(
    "--login",
    default=lambda: os.environ.get("USER") or "marynarz",
    callback=options.valid_login,
    help="[default: your user name]",
)
@click.option("--bots", is_flag=True, help="Fill the other seats with bots.")
@click.pass_context
def play(context: click.Context, host: str, port: int, login: str, bots: bool) -> None:
    """Play a game yourself: one key is one answer, and 0 means 10."""
    configured = settings.load()
    is_terminal = sys.stdin.isatty() and sys.stdout.isatty()

    async def sit_down(port: int) -> None:
        server = await ServerConnection.take(host, port, login, View())
        filling = asyncio.create_task(_fill_seats(host, port, server.view)) if bots else None
        try:
            await (AtTerminal(server, configured) if is_terminal else OnPipe(server)).play()
        except Left:
            click.echo("You left the table.")
            return
        finally:
            server.leave()
            if filling:
                filling.cancel()
        if not server.view.ranking:
            raise click.ClickException(screen.outcome(server.view))
        click.echo(screen.outcome(server.view))

    click.echo(screen.rules(configured))
    if bots and is_terminal and not is_ready():
        return
    try:
        asyncio.run(sit_down(port))
    except NoServer:
        sources = {context.get_parameter_source(name) for name in ("host", "port")}
        if not bots or sources != {ParameterSource.DEFAULT}:
            raise
        click.echo("No server is running, so this game gets one of its own.")
        start_server: options.StartServer = context.obj
        with start_server() as own_port:
            asyncio.run(sit_down(own_port))


async def _fill_seats(host: str, port: int, view: View) -> None:
    """One at a time, because others may be waiting for this table too."""
    async with asyncio.TaskGroup() as bots:
        for login, strategy in _BOTS.items():
            await asyncio.sleep(_SEATING_SECONDS)
            if not view.has_started:
                bots.create_task(
                    (await ServerConnection.take(host, port, login, View())).play(strategy)
                )
