"""`tawerna admin user import`."""

from pathlib import Path

import click

from clients import table_files
from clients.tawerna.admin.tables import counted
from clients.tawerna.remote import running_server
from proto.messages.accounts import SHARD
from proto.messages.class_lists import IMPORT_SECONDS
from proto.messages.organisers import ImportClass
from proto.tables import class_list
from proto.tables.writer import to_csv


@click.command("import")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--group", default="", metavar="NAME", help="Put them in this group, new or not.")
@click.option("--supervised", is_flag=True, help="They reach only their groups and organisers.")
@click.option("--dry-run", is_flag=True, help="Show what would be added, and add nothing.")
@table_files.encoding_option
def import_class(file: Path, group: str, supervised: bool, dry_run: bool, encoding: str) -> None:
    """Make accounts from a class list in CSV, XLSX or plain text; - is standard input.

    Logins and passwords that the list lacks are made up. Prints them all as CSV, and only this
    once, so keep it. Adds all or nothing, and nobody twice.
    """
    with table_files.opened(file) as data:
        found = class_list.read(data, encoding)
        table_files.tell(file, found.notes)
        with running_server() as remote:
            order = ImportClass(found.pupils, group, supervised, dry_run)
            cards = remote.ask(SHARD, order, IMPORT_SECONDS).cards
    rows = [
        (c.name, c.password, c.first_name, c.surname, "new" if c.is_new else "existing")
        for c in cards
    ]
    click.echo(to_csv([("name", "password", "first_name", "surname", "status"), *rows]), nl=False)
    new = sum(card.is_new for card in cards)
    summary = f"{'Would add' if dry_run else 'Added'} {counted(new, 'account')}"
    existing = f"; {len(cards) - new} already there" if new < len(cards) else ""
    click.echo(f"{summary}{existing}.", err=True)
