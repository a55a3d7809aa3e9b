"""`tawerna admin mud`."""

import click

from clients.tawerna.jamy import orders
from clients.tawerna.remote import Remote
from proto import settings
from proto.text.controls import printable


@click.command(epilog="\n".join(["\b", *orders.help_lines()]))
@click.argument("words", metavar="COMMAND", nargs=-1, required=True)
def mud(words: tuple[str, ...]) -> None:
    """Run one of the MUD administrator's commands."""
    order, argument = orders.understand(" ".join(words))
    with Remote(settings.load()) as remote:
        remote.processes()
        for line in order.run(remote, argument):
            click.echo(printable(line))
