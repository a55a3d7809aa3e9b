"""`tawerna admin address`."""

import json
import time
from datetime import datetime

import click

from clients.tawerna.admin.durations import in_seconds
from clients.tawerna.remote import running_server
from proto.messages.accounts import SHARD
from proto.messages.address_bans import AddressBan, BanAddress, ListAddressBans, UnbanAddress
from proto.messages.public import view
from proto.text.controls import printable

_LONGEST_REASON = 200

_address = click.argument("address", type=printable)


def _reason(text: str) -> str:
    if len(text) > _LONGEST_REASON:
        raise ValueError(f"it may have {_LONGEST_REASON} characters.")
    return printable(text)


@click.group("address")
def addresses() -> None:
    """Ban network addresses, on every port."""


@addresses.command()
@_address
@click.option("--for", "seconds", metavar="TIME", type=in_seconds, help="Such as 30m, 12h or 7d.")
@click.option("--reason", metavar="TEXT", type=_reason, default="", help="A note for the list.")
def ban(address: str, seconds: int | None, reason: str) -> None:
    """Close an address's connections and refuse new ones, for a time or for good.

    ADDRESS may be a range, such as 192.0.2.0/24. An IPv6 address stands for its /64.
    """
    with running_server() as remote:
        made = remote.ask(SHARD, BanAddress(address, seconds, reason))
    click.echo(f"Banned {made.address} {_term(made)}.")


@addresses.command()
@_address
def unban(address: str) -> None:
    """Lift a ban. Name it as `list` does."""
    with running_server() as remote:
        remote.ask(SHARD, UnbanAddress(address))
    click.echo(f"Lifted the ban of {address}.")


@addresses.command("list")
@click.option("--json", "as_json", is_flag=True, help="A JSON list.")
def list_bans(as_json: bool) -> None:
    """List the bans in force."""
    with running_server() as remote:
        stored = remote.ask(SHARD, ListAddressBans()).bans or ()
    bans = [each for each in stored if each.holds(time.time())]
    if as_json:
        click.echo(json.dumps(view(bans), indent=2))
        return
    width = max((len(each.address) for each in bans), default=0)
    for each in bans:
        click.echo(f"{each.address:<{width}}  {_term(each)}  {each.reason}".rstrip())
    if not bans:
        click.echo("No address is banned.", err=True)


def _term(ban: AddressBan) -> str:
    return "for good" if ban.until is None else f"until {datetime.fromtimestamp(ban.until):%F %T}"
