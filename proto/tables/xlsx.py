"""The visible sheets of an XLSX workbook, as text.

A workbook is a ZIP of XML, so a small file can stand for a great deal. Its unpacked size and its
cells are limited here, and openpyxl refuses XML entities because defusedxml is installed.
"""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from typing import Any

import openpyxl

from proto.errors import Refusal
from proto.tables.rows import Reading, quoted, tidied
from proto.text.wording import phrase

MOST_UNPACKED = 10 * 2**20
MOST_SHEETS = 50
MOST_CELLS = 2_000_000
"""Empty ones too. An empty row counts as one, and a sheet has about a million rows."""


def read(data: bytes) -> list[Reading] | None:
    """The sheet that was open when it was saved comes first. None if this is no workbook."""
    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            sheets = _sheets(data)
    except Refusal:
        raise
    except Exception:  # noqa: BLE001  # for a damaged file, openpyxl raises errors of any kind
        return None
    if len(sheets) > 1:
        for name, reading in sheets.items():
            reading.notes.insert(0, phrase("Only the sheet {name} is read.", name=quoted(name)))
    return list(sheets.values()) or [Reading([])]


def _check_archive(data: bytes) -> None:
    """`zipfile` inflates no more than a part declares. With other methods it has no such bound."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise zipfile.BadZipFile
    if sum(part.file_size for part in parts) > MOST_UNPACKED:
        raise _too_large()


def _too_large() -> Refusal:
    return Refusal("too-large", "This workbook is too large. Copy the list to a new one.")


def _sheets(data: bytes) -> dict[str, Reading]:
    cells_left = MOST_CELLS

    def records(sheet: Any) -> Iterator[tuple[int, list[str]]]:
        nonlocal cells_left
        sheet.reset_dimensions()  # some programs declare wrong ones
        for number, row in enumerate(sheet.iter_rows(), 1):
            if (cells_left := cells_left - (len(row) or 1)) < 0:
                raise _too_large()
            if row:
                yield number, [_text(cell) for cell in row]

    book = openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=True, keep_links=False
    )
    with closing(book):
        if len(book.worksheets) > MOST_SHEETS:
            raise _too_large()
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        visible.sort(key=lambda sheet: sheet is not book.active)
        readings = {sheet.title: tidied(records(sheet)) for sheet in visible}
    return {name: reading for name, reading in readings.items() if reading.rows}


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))  # shown with leading zeros
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value)
