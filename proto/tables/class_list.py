"""Finds the pupils in a class list. The accounts service then makes the logins that are missing."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from proto.errors import Refusal
from proto.messages.class_lists import ClassList
from proto.messages.organisers import MOST_PUPILS, Pupil
from proto.tables import headings, plain_list, reader
from proto.tables.rows import FORMULA_ERROR, Reading, Row, quoted
from proto.text.controls import printable
from proto.text.wording import phrase


class _Column(Enum):
    LOGIN = auto()
    PASSWORD = auto()
    FIRST_NAME = auto()
    SURNAME = auto()
    FULL_NAME = auto()
    SURNAME_FIRST = auto()
    NAME = auto()
    """Any of the above but a password: the other columns and the cell itself tell which."""


_HEADINGS = {
    heading: column
    for column, known in {
        _Column.LOGIN: (
            *("login", "username", "user", "nick", "nickname", "account"),
            *("konto", "uzytkownik", "nazwauzytkownika", "nazwakonta", "pseudonim"),
        ),
        _Column.PASSWORD: ("password", "pass", "passwd", "pwd", "haslo", "haslostartowe"),
        _Column.FIRST_NAME: headings.FIRST_NAME,
        _Column.SURNAME: headings.SURNAME,
        _Column.FULL_NAME: headings.FULL_NAME,
        _Column.SURNAME_FIRST: headings.SURNAME_FIRST,
        _Column.NAME: (
            *("name", "names", "student", "pupil", "studentname", "pupilname", "participant"),
            *("nazwa", "uczen", "uczestnik", "zawodnik"),
        ),
    }.items()
    for heading in known
}
_NUMBERING = ("", "lp", "nr", "no", "numer", "nrwdzienniku", "numerwdzienniku")
"""Headings that nobody expects to be used."""
_TITLE_ROWS = 30
_LOST_LETTER = re.compile(r"\ufffd|\?\w|\w\?")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+")


class _Headed(NamedTuple):
    reading: Reading
    heading: Row
    columns: list[tuple[_Column, int]]

    @property
    def body(self) -> list[Row]:
        below = self.reading.rows[self.reading.rows.index(self.heading) + 1 :]
        return [row for row in below if row.cells != self.heading.cells]

    def fit(self) -> tuple[int, int]:
        """More known columns are better, and then fewer rows that spill past the headings."""
        return len(self.columns), -sum(len(r.cells) > len(self.heading.cells) for r in self.body)


def read(data: bytes, encoding: str = "") -> ClassList:
    """Raises a `Refusal`, `bad-file` or `too-large`, that names the row where there is one."""
    readings = reader.read(data, encoding)
    if headed := [found for reading in readings if (found := _find_headings(reading))]:
        table = max(headed, key=_Headed.fit)
        reading, found_pupils = table.reading, _pupils(table)
    else:
        reading = plain_list.likeliest(readings)
        found_pupils = plain_list.pupils(reading)
    reading.check_quotes()
    pupils = tuple(map(_checked, found_pupils))
    if not pupils:
        raise Refusal("bad-file", "The list has no pupils.")
    if len(pupils) > MOST_PUPILS:
        raise Refusal("too-large", "A list has at most {most} pupils. Split it.", most=MOST_PUPILS)
    return ClassList(pupils, tuple(reading.notes))


def _find_headings(reading: Reading) -> _Headed | None:
    candidates = [
        _Headed(reading, row, columns)
        for row in reading.rows[:_TITLE_ROWS]
        if (columns := _known_columns(row.cells))
        # `student,wieza1234` is a pupil.
        and not (len(columns) == 1 and plain_list.is_password(row.cells[-1]))
    ]
    if candidates:
        return max(candidates, key=lambda candidate: len(candidate.columns))
    return _parted_by_spaces(reading)


def _known_columns(cells: list[str]) -> list[tuple[_Column, int]]:
    keys = map(headings.key, cells)
    return [(_HEADINGS[key], index) for index, key in enumerate(keys) if key in _HEADINGS]


def _parted_by_spaces(reading: Reading) -> _Headed | None:
    """A plain list under a line such as `login hasło`, perhaps laid out in columns."""
    if any(len(row.cells) > 1 for row in reading.rows):
        return None
    for index, (number, (line,)) in enumerate(reading.rows[:_TITLE_ROWS]):
        if any(separator in line for separator in reader.SEPARATORS):
            continue
        for gap in r"\s{2,}", r"\s+":
            cells = re.split(gap, line)
            if len(columns := _known_columns(cells)) > max(1, len(cells) // 2):
                rows = [Row(n, re.split(gap, text)) for n, (text,) in reading.rows[index:]]
                cut = Reading(rows, " ", list(reading.notes), reading.open_quote)
                return _Headed(cut, Row(number, cells), columns)
    return None


def _pupils(table: _Headed) -> Iterator[Pupil]:
    columns, heading, reading = _resolved(table), table.heading, table.reading
    _check_rows_above(table)
    unused = [
        cell
        for at, cell in enumerate(heading.cells)
        if at not in columns.values() and headings.key(cell) not in _NUMBERING
    ]
    if unused:
        listed = ", ".join(map(quoted, unused[:20]))
        reading.notes.append(phrase("These columns are not used: {columns}.", columns=listed))
    is_order_known = _Column.NAME not in dict(table.columns) or _Column.SURNAME in columns
    for row in reading.without_totals(table.body):
        extra = len(row.cells) - len(heading.cells)
        if extra > 0 or (extra and reading.separator == " "):
            raise Refusal(
                "bad-file",
                "Row {row}: the cells ({found}) do not match the headings ({expected}). Give each "
                "column a heading, and put a cell that holds the separator in quotes.",
                row=row.number,
                found=len(row.cells),
                expected=len(heading.cells),
            )
        pupil = _pupil(row, columns)
        if pupil.surname and not is_order_known:
            is_order_known = True
            reading.notes.append(
                phrase(
                    "{first_name} is taken as a first name and {surname} as a surname, and so on. "
                    "If it is the other way round, head the column: surname and first name.",
                    first_name=quoted(pupil.first_name),
                    surname=quoted(pupil.surname),
                )
            )
        if pupil.login or pupil.first_name or pupil.surname:
            yield pupil
        elif pupil.password or not row.cells[0].rstrip(".").isdecimal():  # else, not filled in yet
            raise Refusal("bad-file", "Row {row}: the name is missing.", row=row.number)


def _resolved(table: _Headed) -> dict[_Column, int]:
    columns: dict[_Column, int] = {}
    for column, index in table.columns:
        if (first := columns.setdefault(column, index)) != index:
            raise Refusal(
                "bad-file",
                "Row {row}: the columns {first} and {second} mean the same. Remove or rename one.",
                row=table.heading.number,
                first=quoted(table.heading.cells[first]),
                second=quoted(table.heading.cells[index]),
            )
    halves = {_Column.FIRST_NAME, _Column.SURNAME}
    wholes = {_Column.FULL_NAME, _Column.SURNAME_FIRST}
    if _Column.NAME in columns:
        missing = halves - columns.keys()
        if len(missing) == 1:
            columns[missing.pop()] = columns.pop(_Column.NAME)
        elif not missing or wholes & columns.keys():
            columns.setdefault(_Column.LOGIN, columns.pop(_Column.NAME))
        elif _Column.LOGIN in columns:
            columns[_Column.FULL_NAME] = columns.pop(_Column.NAME)
    if halves <= columns.keys():
        return {column: index for column, index in columns.items() if column not in wholes}
    if columns.keys() == {_Column.PASSWORD}:
        raise Refusal(
            "bad-file",
            "Row {row}: no column is headed login, first name, surname or full name.",
            row=table.heading.number,
        )
    return columns


def _check_rows_above(table: _Headed) -> None:
    """In a list of logins, `student` may be one of them, and those before it are no title."""
    heading = table.heading
    above = [row for row in table.reading.rows if row.number < heading.number]
    if len(table.columns) == 1 and any(
        len(row.cells) == len(heading.cells) and not row.is_title and " " not in row.cells[0]
        for row in above
    ):
        raise Refusal(
            "bad-file",
            "Row {row}: is {cell} a heading or a pupil? Put the headings in the first row.",
            row=heading.number,
            cell=quoted(heading.cells[table.columns[0][1]]),
        )


def _pupil(row: Row, columns: dict[_Column, int]) -> Pupil:
    def cell(column: _Column) -> str:
        return " ".join(printable(row.cell(columns.get(column))).split())

    login, whole = cell(_Column.LOGIN), cell(_Column.FULL_NAME)
    first_name, surname = cell(_Column.FIRST_NAME), cell(_Column.SURNAME)
    if name := cell(_Column.NAME):
        login, whole = ("", name) if " " in name else (name, "")
    if whole:
        first_name, surname = plain_list.split_name(whole)
    elif whole := cell(_Column.SURNAME_FIRST):
        first_name, surname = plain_list.split_name(whole, is_surname_first=True)
    return Pupil(login, row.cell(columns.get(_Column.PASSWORD)), first_name, surname, row.number)


def _checked(pupil: Pupil) -> Pupil:
    """What a spreadsheet has spoiled while saving must not become a login."""
    for cell in pupil.login, pupil.first_name, pupil.surname, pupil.password:
        if FORMULA_ERROR.fullmatch(cell):
            raise Refusal(
                "bad-file",
                "Row {row}: {cell} is a formula's error. Correct that cell.",
                row=pupil.row,
                cell=cell,
            )
    for name in pupil.login, pupil.first_name, pupil.surname:
        if _LOST_LETTER.search(name):
            raise Refusal(
                "bad-file",
                "Row {row}: {cell} lost a letter when the file was saved. "
                "Save it as XLSX, or as CSV in UTF-8.",
                row=pupil.row,
                cell=quoted(name),
            )
    if _ROUNDED_NUMBER.fullmatch(pupil.password):
        raise Refusal(
            "bad-file",
            "Row {row}: the spreadsheet has rounded the password as a number. "
            "Format its column as text.",
            row=pupil.row,
        )
    return pupil
