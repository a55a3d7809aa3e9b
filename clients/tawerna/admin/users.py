"""`tawerna admin user`."""

import json
import sys
from collections.abc import Iterator
from datetime import datetime

import click

from clients.tawerna.admin import listings
from clients.tawerna.admin.durations import in_minutes
from clients.tawerna.admin.players import order_gateways
from clients.tawerna.admin.tables import counted
from clients.tawerna.commands import Group
from clients.tawerna.remote import Remote, ask_accounts, running_server
from proto.errors import Refusal
from proto.messages.accounts import SHARD, Register
from proto.messages.organisers import (
    DeleteAccount,
    EditAccount,
    ListAccounts,
    Listed,
    Mute,
    ResetPasswords,
    SetBan,
    SetPassword,
    SetRole,
)
from proto.messages.processes import Kick
from proto.messages.public import view
from proto.tables.writer import to_csv
from proto.text.controls import printable
from proto.wire import lines

_BOM = "\ufeff"


def _plain(name: str) -> str:
    """A script may pass on the BOM that starts a list of names."""
    return printable(name.removeprefix(_BOM))


_name = click.argument("name", type=_plain)
_group = click.option("--group", default="", type=printable, metavar="NAME", help="Its members.")
_reason = click.option("--reason", default="", type=printable, metavar="TEXT", help="For the log.")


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
@click.option("--for", "minutes", type=in_minutes, metavar="TIME", help="Such as 30m, 12h or 7d.")
@_reason
def ban(name: str, minutes: int | None, reason: str) -> None:
    """Disconnect an account, revoke its tokens and refuse its logins."""
    with running_server() as remote:
        remote.ask(SHARD, SetBan(name, True, minutes or 0, reason))
        # The gateways close the account's connections by themselves. This gets their count, and
        # reaches a Marynarz login of the same name, which is no account.
        closed = order_gateways(remote, Kick(name, "This account is banned.", is_ban=True))
    click.echo(f"Banned {name}, and closed {counted(closed, 'connection')}.")


@user.command()
@_name
def unban(name: str) -> None:
    """Let a banned account log in again."""
    ask_accounts(SetBan(name, False))
    click.echo(f"{name} may log in again.")


@user.command()
@_name
@click.option("--for", "minutes", required=True, type=in_minutes, metavar="TIME", help="Say, 30m.")
@_reason
def mute(name: str, minutes: int, reason: str) -> None:
    """For a time, let an account write to nobody but the organisers."""
    ask_accounts(Mute(name, minutes, reason))
    click.echo(f"Muted {name} for {counted(minutes, 'minute')}.")


@user.command()
@_name
def unmute(name: str) -> None:
    """End a mute early."""
    ask_accounts(Mute(name, 0))
    click.echo(f"{name} may write again.")


@user.command()
@_name
@click.argument("role", type=click.Choice(["organiser", "player"]))
def role(name: str, role: str) -> None:
    """Give or take the organiser's role. Only this command can."""
    ask_accounts(SetRole(name, role))
    click.echo(f"{name} is {'an' if role == 'organiser' else 'a'} {role}.")


@user.command()
@_name
@click.option("--first-name", type=printable, metavar="TEXT", help="Only organisers see it.")
@click.option("--surname", type=printable, metavar="TEXT", help="Likewise.")
@click.option("--supervised/--unsupervised", default=None, help="Whether it meets only its groups.")
def edit(name: str, first_name: str | None, surname: str | None, supervised: bool | None) -> None:
    """Change an account's real name or its supervision."""
    if first_name is None and surname is None and supervised is None:
        raise click.UsageError("Say what to change.")
    ask_accounts(EditAccount(name, first_name, surname, supervised))
    click.echo(f"Changed {name}.")


@user.command()
@click.argument("accounts", nargs=-1, type=_plain)
@_group
def reset(accounts: tuple[str, ...], group: str) -> None:
    """Make up new passwords for these accounts or a whole group, and print them as CSV."""
    if not (accounts or group):
        raise click.UsageError("Name some accounts, or a group.")
    cards = ask_accounts(ResetPasswords(accounts, group)).cards
    rows = [(card.name, card.password, card.first_name, card.surname) for card in cards]
    click.echo(to_csv([("name", "password", "first_name", "surname"), *rows]), nl=False)


@user.command()
@_name
@click.confirmation_option(prompt="This cannot be undone. Delete the account?")
def delete(name: str) -> None:
    """Delete an account, and free its name."""
    ask_accounts(DeleteAccount(name))
    click.echo(f"Deleted {name}.")


@user.command("list")
@_group
@listings.json_option
def list_users(group: str, as_json: bool) -> None:
    """List the accounts, each with the day that it was made."""
    with running_server() as remote:
        accounts = list(_accounts(remote, group))
    if as_json:
        fields = [view(account) for account in accounts]
        for each in fields:
            each["banned"] = each.pop("is_banned")
        click.echo(json.dumps(fields, indent=2))
    else:
        listings.show(accounts, _cells, False, "There are no accounts yet.")


def _cells(account: Listed) -> tuple[str, ...]:
    until = f" until {listings.moment(account.banned_until)}" if account.banned_until else ""
    marks = (
        "organiser" * (account.role == "organiser"),
        "supervised" * account.supervised,
        f"muted until {listings.moment(account.muted_until)}" if account.muted_until else "",
        f"banned{until}" * account.is_banned,
    )
    return (
        account.name,
        str(datetime.fromtimestamp(account.created).date()),
        f"{account.first_name} {account.surname}".strip(),
        ", ".join(account.groups),
        ", ".join(filter(None, marks)),
    )


def _accounts(remote: Remote, group: str) -> Iterator[Listed]:
    after = ""
    while page := remote.ask(SHARD, ListAccounts(after, group)).accounts:
        yield from page
        after = page[-1].name
