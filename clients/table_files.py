"""What the commands that take a table share: opening it, and telling what was assumed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from proto.errors import Refusal
from proto.tables.rows import MOST_BYTES
from proto.text.wording import ENGLISH, Phrase

encoding_option = click.option(
    "--encoding",
    default="",
    metavar="NAME",
    help="The table's encoding, such as windows-1252, if the assumed one is wrong.",
)


@contextmanager
def opened(file: Path) -> Iterator[bytes]:
    """Gives the bytes of a file, or of standard input for `-`. A refusal inside names the file."""
    try:
        with click.open_file(file, "rb") as source:
            data = source.read(MOST_BYTES + 1)  # enough to be refused
    except OSError as error:
        raise click.ClickException(f"Cannot read {file}: {error.strerror}.") from None
    try:
        yield data
    except Refusal as refusal:
        raise click.ClickException(f"{file}: {refusal}") from None


def tell(file: Path, notes: Iterable[Phrase]) -> None:
    for note in notes:
        text = note.worded(ENGLISH)
        if "encoding" in note.arguments:
            text = text.removesuffix(".") + " with --encoding."
        click.echo(f"{file}: {text}", err=True)
