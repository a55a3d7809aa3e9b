"""Prints what the accounts service lists, for people or as JSON."""

import json
from collections.abc import Callable, Sequence
from datetime import datetime

import click

from proto.messages.base import M
from proto.messages.public import view

json_option = click.option("--json", "as_json", is_flag=True, help="A JSON list.")


def show(items: Sequence[M], cells: Callable[[M], Sequence[str]], as_json: bool, none: str) -> None:
    """`none` goes to standard error in place of an empty table."""
    if as_json:
        click.echo(json.dumps(view(list(items)), indent=2))
        return
    rows = [cells(item) for item in items]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        shown = (cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width)
        click.echo("  ".join(shown).rstrip())
    if not rows:
        click.echo(none, err=True)


def moment(unix_time: float) -> str:
    return f"{datetime.fromtimestamp(unix_time):%F %H:%M}"
