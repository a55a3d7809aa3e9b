"""What a file holds once its format is out of the way, and the limits on that."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from proto.errors import Refusal
from proto.text import names
from proto.text.controls import printable
from proto.text.wording import Phrase, phrase

MOST_BYTES = 2 * 2**20
MOST_ROWS = 5000
"""That are not empty."""

_RULE = re.compile(r"[,;\t|]*|[-=+:|,;\s]{3,}|```\w*")
FORMULA_ERROR = re.compile(
    r"#(N/A|N/D!?|DIV/0!|DZIEL/0!|(NAME|NAZWA)\?|(REF|VALUE|NUM|NULL|SPILL|ADR|ARG|LICZBA|ZERO)!)"
)
"""As Excel shows it, in English and in Polish."""
_COMMENT = re.compile(r"#(?!\d+ +\S).")
"""`#1 Team` is a name."""
_TITLE = re.compile(
    r"(klas[ay]|list[ay]?|grupa|uczniowie|kolko|klub|szkola|rok"
    r"|class|group|pupils|students|club|school|year|roster)\b(?!\W+(?=\S*\d)\w{8,}$).*|.*:",
    re.DOTALL,
)
"""Unless it is a login and a password."""
_TOTAL = re.compile(
    r"(razem|suma|ogolem|liczba \w+|total|count):? \d+( (uczniow|osob|osoby|pupils|students))?"
    r"|(klasa|class|grupa|group) \d{1,2}[a-z]?:?"
    r"|(wychowawc\w+|nauczyciel\w*|opiekun\w*|teacher|tutor): \D+ \D+"
)
"""Or the teacher's name, or the next class's caption: with a number, for Klasa is a surname too."""


class Row(NamedTuple):
    number: int
    """The line of a text file, or the row of a sheet."""
    cells: list[str]
    """Trimmed, and without the empty ones at the end."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_title(self) -> bool:
        """As far as its words tell."""
        return len(self.filled) == 1 and bool(_TITLE.fullmatch(names.plain(self.filled[0][:200])))

    @property
    def is_total(self) -> bool:
        text = " ".join(self.filled)
        return len(text) < 50 and bool(_TOTAL.fullmatch(names.plain(text)))


@dataclass
class Reading:
    """One way to see a file: cut at one separator, or one sheet of a workbook."""

    rows: list[Row]
    separator: str = ""
    notes: list[Phrase] = field(default_factory=list)
    """What the user should hear if this reading is used."""
    open_quote: int | None = None
    """The row whose unclosed quote has swallowed later ones."""

    def check_quotes(self) -> None:
        if self.open_quote:
            raise Refusal("bad-file", "Row {row}: a quote is never closed.", row=self.open_quote)

    def without_captions(self) -> list[Row]:
        """The rows of a table with no headings, from below its title."""
        title = list(takewhile(lambda row: row.is_title, self.rows))
        for row in title:
            self._note_skipped(row)
        return self.without_totals(self.rows[len(title) :])

    def without_totals(self, rows: Iterable[Row]) -> list[Row]:
        kept = []
        for row in rows:
            if row.is_total:
                self._note_skipped(row)
            else:
                kept.append(row)
        return kept

    def _note_skipped(self, row: Row) -> None:
        text = quoted(row.filled[0])
        self.notes.append(
            phrase(
                "Row {row} ({cell}) is skipped as a title or a total.", row=row.number, cell=text
            )
        )


def tidied(records: Iterable[tuple[int, Sequence[str]]], separator: str = "") -> Reading:
    """Without empty rows, Markdown's rules and fences, comments, and empty columns on the left."""
    reading = Reading([], separator)
    for number, record in records:
        cells = [cell.replace("\xa0", " ").strip(" \t\r\n\ufeff\u200b") for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if _RULE.fullmatch("".join(cells)) or cells[0].startswith("sep="):
            continue
        if not _COMMENT.match(cells[0]) or FORMULA_ERROR.fullmatch(cells[0]):
            reading.rows.append(Row(number, cells))
        elif len(cells) > 1 or not cells[0].startswith("# "):  # it may be somebody's name
            reading.notes.append(phrase("Row {row} starts with #, so it is skipped.", row=number))
        if len(reading.rows) + len(reading.notes) > MOST_ROWS:
            raise Refusal("too-large", "A table has at most {most} rows.", most=MOST_ROWS)
    if margin := min((row.cells.index(row.filled[0]) for row in reading.rows), default=0):
        reading.rows = [Row(number, cells[margin:]) for number, cells in reading.rows]
    return reading


def file_too_large() -> Refusal:
    return Refusal("too-large", "A table's file has at most {most} MiB.", most=MOST_BYTES >> 20)


def quoted(text: str) -> str:
    """A cell, fit to stand in a message."""
    return printable(text if len(text) <= 40 else f"{text[:39]}…")
