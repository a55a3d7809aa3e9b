"""`tawerna admin report` and `log`."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from clients.tawerna.admin import listings
from clients.tawerna.remote import ask_accounts, running_server
from proto.messages.accounts import SHARD
from proto.messages.organisers import ListReports, LogEntry, ReadLog, Report, ResolveReport
from proto.text.controls import printable

Item = TypeVar("Item", Report, LogEntry)

_count = click.option(
    "--count", type=click.IntRange(1), default=100, help="How many of the latest (100)."
)


def _latest(page: Callable[[int], Sequence[Item]], count: int) -> list[Item]:
    """The oldest of them first."""
    items: list[Item] = []
    while len(items) < count and (more := page(items[-1].id if items else 0)):
        items += more
    return items[:count][::-1]


@click.group()
def report() -> None:
    """Read and resolve players' reports."""


@report.command("list")
@click.option("--resolved", is_flag=True, help="The resolved ones, in place of the open ones.")
@_count
@listings.json_option
def list_reports(resolved: bool, count: int, as_json: bool) -> None:
    """List the open reports."""
    with running_server() as remote:
        found = _latest(lambda at: remote.ask(SHARD, ListReports(at, resolved)).reports, count)
    listings.show(found, _report_cells, as_json, "There are no such reports.")


def _report_cells(each: Report) -> tuple[str, ...]:
    who = f"{each.reporter or '(deleted)'} reports {each.name}{' (deleted)' * each.is_deleted}"
    outcome = f"[{each.resolved_by or '(shell)'}: {each.note or 'resolved'}]"
    texts = each.reason, each.quote and f'"{each.quote}"', outcome if each.resolved else ""
    return str(each.id), listings.moment(each.at), who, each.place, " ".join(filter(None, texts))


@report.command()
@click.argument("number", type=click.IntRange(1, 10**18))
@click.argument("note", nargs=-1, type=printable)
def resolve(number: int, note: tuple[str, ...]) -> None:
    """Close a report, with a note of what was done."""
    ask_accounts(ResolveReport(number, " ".join(note)))
    click.echo(f"Resolved report {number}.")


@click.command()
@_count
@listings.json_option
def log(count: int, as_json: bool) -> None:
    """Show what organisers and this command have done."""
    with running_server() as remote:
        found = _latest(lambda at: remote.ask(SHARD, ReadLog(at)).entries, count)
    listings.show(found, _entry_cells, as_json, "Nothing has been done yet.")


def _entry_cells(each: LogEntry) -> tuple[str, ...]:
    return listings.moment(each.at), each.actor or "(shell)", each.action, each.subject, each.detail
