"""`tawerna admin kick` and `announce`."""

import click

from clients.tawerna.admin.tables import counted
from clients.tawerna.remote import Remote, running_server
from proto.messages.processes import Announce, Kick
from proto.text.controls import printable

_LONGEST_TEXT = 1000


def order_gateways(remote: Remote, order: Kick | Announce) -> int:
    """Returns how many connections it reached."""
    gateways = [found for found in remote.processes().statuses if found.kind == "gateway"]
    answers = [remote.ask_process(gateway, order) for gateway in gateways]
    return sum(answer.connections for answer in answers if answer)


def _text(_: click.Context, __: click.Parameter, words: tuple[str, ...]) -> str:
    text = printable(" ".join(words)).strip()
    if len(text) > _LONGEST_TEXT or (words and not text):
        raise click.BadParameter(f"it must have from 1 to {_LONGEST_TEXT} characters.")
    return text


@click.command()
@click.argument("name", type=printable)
@click.argument("reason", nargs=-1, callback=_text)
def kick(name: str, reason: str) -> None:
    """Close all of a player's connections. The player may come back.

    NAME is an account, a chess guest or a Marynarz login.
    """
    with running_server() as remote:
        closed = order_gateways(remote, Kick(name, reason or "The administrator sent you away."))
    if not closed:
        raise click.ClickException(f"Nobody called {name!r} is connected.")
    click.echo(f"Closed {counted(closed, 'connection')} of {name}.")


@click.command()
@click.argument("text", nargs=-1, required=True, callback=_text)
def announce(text: str) -> None:
    """Show a line to everyone in chess, chat and the MUD."""
    with running_server() as remote:
        reached = order_gateways(remote, Announce(text))
    click.echo(f"Announced, with {counted(reached, 'connection')} open.")
