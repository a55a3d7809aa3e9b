"""Who takes part: bots from the command line, or a class from a spreadsheet."""

import csv
import io
import os
import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import click

from clients.marynarz import strategies
from proto.text import names
from proto.text.controls import printable
from proto.wire.lines import decode_file

_DELIMITERS = ",;\t"
_FIRST_NAME_HEADINGS = ("imie", "first name")
_SURNAME_HEADINGS = ("nazwisko", "surname", "last name")
# Best first, in plain letters: a sheet may have both a `name` and a `login`.
_NAME_HEADINGS = (
    *("name", "nazwa", "student", "imie i nazwisko", "nazwisko i imie", *_SURNAME_HEADINGS),
    *("uczen", "author", "autor", "login", "indeks", "nr albumu", *_FIRST_NAME_HEADINGS, "bot"),
)
_COMMAND_HEADINGS = ("command", "polecenie", "komenda", "cmd", "program", "strategy", "bot")
_FOLDER_HEADINGS = ("folder", "directory", "katalog")


@dataclass(frozen=True)
class Entry:
    name: str
    bot: str
    """A strategy or a shell command."""
    folder: Path = field(default_factory=Path)

    def command_line(self, host: str, port: int, seed: int) -> str:
        command = self.bot
        if strategies.is_strategy(command):
            own = [sys.executable, "-P", "-m", "clients.marynarz.bot", "--strategy", command]
            command = shlex.join(own) + " {host} --port {port} --seed {seed}"
        for word, value in ("{host}", host), ("{port}", port), ("{seed}", seed):
            command = command.replace(word, str(value))
        return command

    @property
    def is_told_the_port(self) -> bool:
        return "{port}" in self.bot or strategies.is_strategy(self.bot)


def entries(bots: Iterable[str], roster: Path | None) -> list[Entry]:
    """Those on the command line are named after themselves: `random`, `random #2`."""
    found = read(roster) if roster else []
    taken = Counter(entry.name for entry in found)
    for bot in bots:
        if not (name := printable(bot).strip()):
            raise click.UsageError("A bot cannot be empty.")
        taken[name] += 1
        found.append(Entry(name if taken[name] == 1 else f"{name} #{taken[name]}", bot.strip()))
    return found


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Layout(NamedTuple):
    rows: list[_Row]
    width: int
    name: list[int]
    command: int
    folder: int | None = None


class _BadRow(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"row {line}: {problem}")


def read(file: Path) -> list[Entry]:
    try:
        found = list(_entries(_layout(_text(file)), file.parent))
    except _BadRow as error:
        raise click.ClickException(f"{file}, {error}") from None
    if not found:
        raise click.ClickException(f"{file} lists no bots.")
    return found


def _text(file: Path) -> str:
    try:
        data = file.read_bytes()
    except OSError as error:
        raise click.ClickException(f"Cannot read {file}: {error.strerror}.") from None
    text = decode_file(data)
    if text is None or "\0" in text:
        raise click.ClickException(f"{file} is not a text file. Save the sheet as CSV.")
    return text


def _rows(text: str, delimiter: str) -> list[_Row]:
    """Without blank rows, comments, and the empty cells at a row's end."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for record in reader:
            cells = [cell.replace("\xa0", " ").strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            is_blank = not "".join(cells).strip(_DELIMITERS)
            if not is_blank and not re.match("#.|sep=", cells[0]):
                rows.append(_Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise _BadRow(line, f"{error}.") from None
    return rows


def _layout(text: str) -> _Layout:
    readings = [_rows(text, delimiter) for delimiter in _DELIMITERS]
    if headed := [layout for rows in readings if (layout := _under_heading(rows))]:
        return max(headed, key=lambda layout: layout.width)
    # With no heading each row is a name and a command; or a command, if no row has two cells.
    pairs = [sum(len(row.cells) == 2 for row in rows) for rows in readings]
    rows = readings[pairs.index(max(pairs))]
    if not max(pairs):
        whole = max(readings, key=lambda rows: sum(len(row.cells) for row in rows))
        return _Layout(whole, 1, [0], 0)
    if pairs.count(max(pairs)) > 1:
        raise _BadRow(rows[0].line, "cannot tell what parts the columns. Add the row name,command.")
    return _Layout(rows, 2, [0], 1)


def _under_heading(rows: list[_Row]) -> _Layout | None:
    """Rows above the heading are a title."""
    for index, row in enumerate(rows):
        headings = [" ".join(names.plain(cell).replace("_", " ").split()) for cell in row.cells]
        if (command := _column(headings, _COMMAND_HEADINGS)) is None:
            continue
        headings[command] = ""
        name = _column(headings, _NAME_HEADINGS)
        if name is None and len(headings) > 1:
            if index:
                continue  # a student's program that is simply called `bot`
            raise _BadRow(row.line, "no column is headed name.")
        below = [other for other in rows[index + 1 :] if other.cells != row.cells]
        parts = [name or 0]
        if headings[parts[0]] in _SURNAME_HEADINGS:
            parts[:0] = [at for at, word in enumerate(headings) if word in _FIRST_NAME_HEADINGS]
        return _Layout(below, len(headings), parts, command, _column(headings, _FOLDER_HEADINGS))
    return None


def _column(headings: list[str], known: Iterable[str]) -> int | None:
    return next((headings.index(heading) for heading in known if heading in headings), None)


def _entries(layout: _Layout, home: Path) -> Iterator[Entry]:
    seen: dict[str, int] = {}
    for line, cells in layout.rows:
        if len(cells) > layout.width:
            raise _BadRow(
                line,
                f"{len(cells)} cells where {layout.width} were expected. Head the columns "
                "name and command, and put a command that holds the separator in quotes.",
            )
        cells = cells + [""] * (layout.width - len(cells))
        name = names.tidy(printable(" ".join(cells[column] for column in layout.name)))
        command = cells[layout.command]
        # Folders are named in UTF-8, whatever the locale says.
        folder = home / os.fsdecode("" if layout.folder is None else cells[layout.folder].encode())
        if not name:
            raise _BadRow(line, "the name is missing.")
        if not command:
            raise _BadRow(line, f"{name} has no command.")
        if "\n" in command:
            raise _BadRow(line, f"the command of {name} runs over several lines. Close its quote.")
        if seen.setdefault(name, line) != line:
            raise _BadRow(line, f"{name} is already in row {seen[name]}.")
        if not folder.is_dir():
            raise _BadRow(line, f"there is no folder {printable(str(folder))}.")
        yield Entry(name, command, folder)
