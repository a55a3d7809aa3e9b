"""What a file holds once its format is out of the way, and the limits on that."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from proto.errors import Refusal
from proto.text import names
from proto.text.controls import printable
from proto.text.wording import Phrase, phrase

MOST_BYTES = 2 * 2**20
MOST_ROWS = 5000
"""That are not empty."""

_RULE = re.compile(r"[,;\t|]*|[-=+:|,;\s]{3,}")
_COMMENT = re.compile(r"#(?!\d+ +\S).")
"""`#1 Team` is a name."""
_CAPTION = re.compile(
    r"(klas[ay]|list[ay]?|grupa|uczniowie|kolko|kolo|klub|szkola|rok|razem|suma|liczba"
    r"|class|group|pupils|students|club|school|year|total|roster)([ :].*)?|.*:",
    re.DOTALL,
)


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
    def is_caption(self) -> bool:
        """A title or a total, as far as its words tell."""
        first, *others = self.filled
        is_alone = all(cell.isdecimal() and len(cell) < 5 for cell in others)
        return is_alone and bool(_CAPTION.fullmatch(names.plain(first)))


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

    def without_captions(self, rows: Iterable[Row]) -> list[Row]:
        kept = []
        for row in rows:
            if row.is_caption:
                self.note_title(row)
            else:
                kept.append(row)
        return kept

    def note_title(self, row: Row) -> None:
        text = quoted(row.filled[0])
        self.notes.append(
            phrase(
                "Row {row} ({text}) is skipped as a title or a total.", row=row.number, text=text
            )
        )


def tidied(records: Iterable[tuple[int, Sequence[str]]], separator: str = "") -> Reading:
    """Without empty rows, ruled lines, comments, and empty columns on the left."""
    reading = Reading([], separator)
    for number, record in records:
        cells = [cell.replace("\xa0", " ").strip(" \t\r\n\ufeff\u200b") for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if _RULE.fullmatch("".join(cells)) or cells[0].startswith("sep="):
            continue
        if not _COMMENT.match(cells[0]):
            reading.rows.append(Row(number, cells))
        elif len(cells) > 1 or not cells[0].startswith("# "):  # it may be somebody's name
            reading.notes.append(phrase("Row {row} starts with #, so it is skipped.", row=number))
        if len(reading.rows) + len(reading.notes) > MOST_ROWS:
            raise Refusal("too-large", "A table has at most {most} rows.", most=MOST_ROWS)
    if margin := min((row.cells.index(row.filled[0]) for row in reading.rows), default=0):
        reading.rows = [Row(number, cells[margin:]) for number, cells in reading.rows]
    return reading


def quoted(text: str) -> str:
    """A cell, fit to stand in a message."""
    return printable(text if len(text) <= 40 else f"{text[:39]}…")
