"""Reads a table from a file's bytes. Only the caller knows which headings to expect, so it gets
each possible reading and chooses."""

import codecs
import csv
import io
import re
from collections.abc import Iterator

from proto.errors import Refusal
from proto.tables.rows import MOST_BYTES, Reading, file_too_large, quoted, tidied
from proto.text.wording import Phrase, phrase
from proto.wire.lines import decode_file

SEPARATORS = ",;\t|"

_ZIP = b"PK\x03\x04"
_OTHER_FORMAT = re.compile(r"\s*(%PDF|\{\\rtf|<(!doctype|html|table|\?xml))", re.IGNORECASE)


def read(data: bytes, encoding: str = "") -> list[Reading]:
    """A reading for each of `SEPARATORS`, or for each sheet. Raises `bad-file` or `too-large`."""
    if len(data) > MOST_BYTES:
        raise file_too_large()
    if data.startswith(_ZIP):
        from proto.tables import xlsx  # openpyxl is slow to import

        if (sheets := xlsx.read(data)) is None:
            raise _not_a_table()
        return sheets
    text, notes = _decoded(data, encoding)
    if "\0" in text or _OTHER_FORMAT.match(text):
        raise _not_a_table()
    text = io.StringIO(text.removeprefix("\ufeff").rstrip("\x1a"), newline=None).read()
    readings = [_cut(text, separator) for separator in SEPARATORS]
    for reading in readings:
        reading.notes[:0] = notes
    return readings


def _not_a_table() -> Refusal:
    return Refusal(
        "bad-file",
        "This is not a text file or a readable XLSX workbook. "
        "Save the sheet as XLSX with no password, or as CSV in UTF-8.",
    )


def _decoded(data: bytes, encoding: str) -> tuple[str, list[Phrase]]:
    if encoding:
        return _decoded_as(data, encoding), []
    if (text := decode_file(data)) is None:
        raise _not_a_table()
    body = data.removeprefix(codecs.BOM_UTF8)
    if text.encode() == body or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return text, []
    assumed = "Windows-1250" if text.encode("cp1250", "replace") == body else "ISO-8859-2"
    note = phrase(
        "The file is not in UTF-8, so {encoding} is assumed. "
        "If letters look wrong, name its encoding.",
        encoding=assumed,
    )
    return text, [note]


def _decoded_as(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
        text.encode()  # some codecs let half of a surrogate pair through
    except UnicodeError:
        raise Refusal("bad-file", "The file is not in {name}.", name=quoted(encoding)) from None
    except (LookupError, ValueError):
        raise Refusal(
            "bad-file",
            "No encoding is called {name}. Try utf-8, windows-1250 or windows-1252.",
            name=quoted(encoding),
        ) from None
    return text


def _cut(text: str, separator: str) -> Reading:
    """`csv` would drop the quotes from the cell `"./a b" c`, so such cells are quoted first."""
    unclosed: list[int] = []

    def requote(cell: re.Match[str]) -> str:
        if cell["partly"]:
            return '"' + cell["partly"].replace('"', '""') + '"'
        if cell["open"] and not unclosed and cell.end() < end:
            unclosed.append(text.count("\n", 0, cell.start()) + 1)
        return cell[0]

    end, stop = len(text.rstrip()), re.escape(separator) + "\n"
    quoted_cell = (
        rf'(?<![^{stop}]) *+(?:"(?:[^"]++|"")*+"(?=[^\S{stop}]*+(?:[{stop}]|\Z))'
        rf'|(?P<partly>"[^"\n]*+"[^{stop}]*+)|(?P<open>"[^\n]*+))'
    )
    reading = tidied(_records(re.sub(quoted_cell, requote, text), separator), separator)
    reading.open_quote = next(iter(unclosed), None)
    return reading


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1
    try:
        for record in reader:
            if record:
                yield line, record
            line = reader.line_num + 1
    except csv.Error:
        raise Refusal(
            "bad-file", "Row {row}: a cell is too long, or its quote is never closed.", row=line
        ) from None
