"""`tawerna admin kick`, `announce` and `online`."""

from contextlib import suppress

import click

from clients.tawerna.admin import listings
from clients.tawerna.admin.tables import counted
from clients.tawerna.remote import NoAnswer, Remote, running_server
from proto.errors import Refusal
from proto.messages.accounts import SHARD
from proto.messages.base import Answer, Request
from proto.messages.online import ListOnline, Online
from proto.messages.organisers import LONGEST_TEXT, PermitAnnouncement, PermitKick
from proto.messages.processes import Announce, Kick
from proto.text.controls import printable

_LOG_SECONDS = 2.0


def _ask_gateways(remote: Remote, request: Request[Answer]) -> list[Answer]:
    gateways = [found for found in remote.processes().statuses if found.kind == "gateway"]
    answers = [remote.ask_process(gateway, request) for gateway in gateways]
    return [answer for answer in answers if answer]


def order_gateways(remote: Remote, order: Kick | Announce) -> int:
    """Returns how many connections it reached."""
    return sum(answer.connections for answer in _ask_gateways(remote, order))


def _log(remote: Remote, done: PermitKick | PermitAnnouncement) -> None:
    """The shell needs no permission, and must work where no accounts service runs."""
    if SHARD in remote.processes().shards:
        with suppress(NoAnswer, Refusal):
            remote.ask(SHARD, done, _LOG_SECONDS)


def _text(_: click.Context, __: click.Parameter, words: tuple[str, ...]) -> str:
    text = printable(" ".join(words)).strip()
    if len(text) > LONGEST_TEXT or (words and not text):
        raise click.BadParameter(f"it must have from 1 to {LONGEST_TEXT} characters.")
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
        _log(remote, PermitKick(name, reason))
    click.echo(f"Closed {counted(closed, 'connection')} of {name}.")


@click.command()
@click.argument("text", nargs=-1, required=True, callback=_text)
def announce(text: str) -> None:
    """Show a line to everyone in chess, chat and the MUD."""
    with running_server() as remote:
        reached = order_gateways(remote, Announce(text))
        _log(remote, PermitAnnouncement(text))
    click.echo(f"Announced, with {counted(reached, 'connection')} open.")


@click.command()
@listings.json_option
def online(as_json: bool) -> None:
    """List who is connected, and to which games."""
    with running_server() as remote:
        parts = _ask_gateways(remote, ListOnline())
    listings.show(
        Online.of(player for part in parts for player in part.players).players,
        lambda each: (printable(each.name), " ".join(each.doors)),
        as_json,
        "Nobody is connected.",
    )
