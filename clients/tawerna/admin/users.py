"""`tawerna admin user`."""

import json
import sys
from collections.abc import Iterator
from datetime import datetime

import click

from clients.tawerna.admin.players import order_gateways
from clients.tawerna.admin.tables import counted
from clients.tawerna.commands import Group
from clients.tawerna.remote import Remote, running_server
from proto.errors import Refusal
from proto.messages.accounts import SHARD, Register
from proto.messages.organisers import ListAccounts, Listed, SetBan, SetPassword
from proto.messages.processes import Kick
from proto.text.controls import printable
from proto.wire import lines

_BOM = "\ufeff"


def _plain(name: str) -> str:
    """A script may pass on the BOM that starts a list of names."""
    return printable(name.removeprefix(_BOM))


_name = click.argument("name", type=_plain)


@click.group(cls=Group, lazy={"import": "clients.tawerna.admin.class_import:import_class"})
def user() -> None:
    """Manage accounts. Chess, Jabber, the MUD and the pages share them."""


def _password() -> str:
    """A password is never an argument, which every user of the machine could read."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))
    line = lines.decode(sys.stdin.buffer.readline(lines.LONGEST)) or ""
    return line.removeprefix(_BOM).rstrip("\r\n")


@user.command()
@_name
def add(name: str) -> None:
    """Make an account. Asks for its password, or reads it from a pipe."""
    with running_server() as remote:
        try:
            remote.ask(SHARD, Register(name, _password()))
        except Refusal as refusal:  # in a loop over a class, the cause alone would not say whose
            raise click.ClickException(f"Cannot add {name!r}. {refusal}") from None
    click.echo(f"Added {name}.")


@user.command()
@_name
def passwd(name: str) -> None:
    """Set a new password, revoke the account's tokens and disconnect it."""
    with running_server() as remote:
        remote.ask(SHARD, SetPassword(name, _password()))
    click.echo(f"Changed the password of {name}.")


@user.command()
@_name
def ban(name: str) -> None:
    """Disconnect an account, revoke its tokens and refuse its logins."""
    with running_server() as remote:
        remote.ask(SHARD, SetBan(name, True))
        # The gateways close the account's connections by themselves. This gets their count, and
        # reaches a Marynarz login of the same name, which is no account.
        closed = order_gateways(remote, Kick(name, "This account is banned.", is_ban=True))
    click.echo(f"Banned {name}, and closed {counted(closed, 'connection')}.")


@user.command()
@_name
def unban(name: str) -> None:
    """Let a banned account log in again."""
    with running_server() as remote:
        remote.ask(SHARD, SetBan(name, False))
    click.echo(f"{name} may log in again.")


@user.command("list")
@click.option("--json", "as_json", is_flag=True, help="A JSON list.")
def list_users(as_json: bool) -> None:
    """List the accounts, each with the day that it was made."""
    with running_server() as remote:
        accounts = list(_accounts(remote))
    if as_json:
        fields = [{"name": a.name, "created": a.created, "banned": a.is_banned} for a in accounts]
        click.echo(json.dumps(fields, indent=2))
        return
    width = max((len(account.name) for account in accounts), default=0)
    for account in accounts:
        day, mark = datetime.fromtimestamp(account.created).date(), "  banned" * account.is_banned
        click.echo(f"{account.name:<{width}}  {day}{mark}")
    if not accounts:
        click.echo("There are no accounts yet.", err=True)


def _accounts(remote: Remote) -> Iterator[Listed]:
    after = ""
    while page := remote.ask(SHARD, ListAccounts(after)).accounts:
        yield from page
        after = page[-1].name
