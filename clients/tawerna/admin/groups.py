"""`tawerna admin group` and `code`."""

import click

from clients.tawerna.admin import listings
from clients.tawerna.admin.durations import in_minutes
from clients.tawerna.admin.tables import counted
from clients.tawerna.remote import ask_accounts
from proto.messages.organisers import (
    DeleteGroup,
    EditGroup,
    JoiningCode,
    ListCodes,
    ListGroups,
    NewCode,
    RevokeCode,
)
from proto.text.controls import printable

_group = click.argument("name", metavar="GROUP", type=printable)


@click.group()
def group() -> None:
    """Keep groups, such as classes. `user list --group` shows the members."""


@group.command("list")
@listings.json_option
def list_groups(as_json: bool) -> None:
    """List the groups."""
    listings.show(
        ask_accounts(ListGroups()).groups,
        lambda each: (each.name, counted(each.members, "member")),
        as_json,
        "There are no groups yet.",
    )


@group.command()
@_group
@click.argument("accounts", nargs=-1, type=printable)
def add(name: str, accounts: tuple[str, ...]) -> None:
    """Put accounts in a group, which is made if there is none."""
    ask_accounts(EditGroup(name, add=accounts))
    click.echo(f"Put {counted(len(accounts), 'account')} in {name}.")


@group.command()
@_group
@click.argument("accounts", nargs=-1, required=True, type=printable)
def remove(name: str, accounts: tuple[str, ...]) -> None:
    """Take accounts out of a group."""
    ask_accounts(EditGroup(name, remove=accounts))
    click.echo(f"Took {counted(len(accounts), 'account')} out of {name}.")


@group.command()
@_group
@click.argument("new", type=printable)
def rename(name: str, new: str) -> None:
    """Give a group a new name."""
    ask_accounts(EditGroup(name, rename=new or " "))  # an empty one would mean no renaming
    click.echo(f"{name} is now {new}.")


@group.command()
@_group
def delete(name: str) -> None:
    """Delete a group and its joining codes. Its members keep their accounts."""
    ask_accounts(DeleteGroup(name))
    click.echo(f"Deleted the group {name}.")


@click.group()
def code() -> None:
    """Keep joining codes, with which people register."""


@code.command()
@click.option("--group", "name", default="", type=printable, metavar="NAME", help="They join it.")
@click.option("--supervised", is_flag=True, help="Their accounts are supervised.")
@click.option("--for", "minutes", type=in_minutes, metavar="TIME", help="How long it works (7d).")
@click.option("--uses", type=click.IntRange(1, 10_000), help="How many may register with it (40).")
def new(name: str, supervised: bool, minutes: int | None, uses: int | None) -> None:
    """Make a code, and print it."""
    usual = NewCode()
    order = NewCode(name, supervised, minutes or usual.minutes, uses or usual.uses)
    click.echo(ask_accounts(order).code)


@code.command("list")
@listings.json_option
def list_codes(as_json: bool) -> None:
    """List the codes that still work."""
    listings.show(ask_accounts(ListCodes()).codes, _code_cells, as_json, "There are no codes.")


def _code_cells(each: JoiningCode) -> tuple[str, ...]:
    uses, until = f"{counted(each.uses_left, 'use')} left", f"until {listings.moment(each.expires)}"
    return each.code, uses, until, each.group, "supervised" * each.supervised


@code.command()
@click.argument("text", metavar="CODE", type=printable)
def revoke(text: str) -> None:
    """Stop a code from working. The accounts that were made with it stay."""
    ask_accounts(RevokeCode(text))
    click.echo(f"Revoked {text}.")
