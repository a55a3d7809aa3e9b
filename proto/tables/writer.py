"""Writes CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# A spreadsheet in a Polish locale starts a new cell at a semicolon, even inside quotes.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """No cell can act as a formula, and a BOM tells Excel of any letter beyond ASCII."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [_FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    sheet = text.getvalue()
    return sheet.encode("ascii" if sheet.isascii() else "utf-8-sig")
