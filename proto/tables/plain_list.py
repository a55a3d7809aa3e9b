"""A class list with no headings, where only the look of the words tells what they are.

A line is a login or a full name, and then perhaps a password. Where it could be either, as
`anna kowalska` could, the list is refused: a password must not be stored as a surname.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from proto.errors import Refusal
from proto.messages.organisers import Pupil
from proto.tables.rows import Reading, Row, quoted
from proto.text.names import SHORTEST_PASSWORD, tidy
from proto.text.wording import phrase

_NUMBERING = re.compile(r"\A(\d{1,3}[.)]\s*|\d{1,3}(\s+|\Z)|[-*•–]\s+)")
_NAME = re.compile(r"\??[^\W\d_]([^\W\d_]|[-–'’.,? ])*")
_OTHER_DATA = re.compile(r"[\w.+-]+@[\w-]+\.[a-zA-Z.]{2,}|\d{1,4}[-./]\d\d?[-./]\d{1,4}|\+?\d{9,}")
"""An e-mail address, a date, or a telephone or identity number."""
_MOST_WORDS = 5
_PARTICLES = {"da", "de", "del", "der", "di", "du", "la", "le", "van", "vel", "von"}


def is_password(word: str) -> bool:
    """Whether it can hardly be a heading or a name."""
    return len(word) >= SHORTEST_PASSWORD and " " not in word and bool(re.search(r"\d", word))


def split_name(name: str, *, is_surname_first: bool = False) -> tuple[str, str]:
    """The first names and the surname. `Nowak, Jan` always has its surname first."""
    surname, comma, first_names = name.partition(",")
    if comma:
        return first_names.strip(), surname.strip()
    words = re.sub(r" ?([-–]) ?", r"\1", name).split()
    if len(words) < 2:
        return ("", name) if is_surname_first else (name, "")
    particles = [at for at, word in enumerate(words[:-1]) if word.lower() in _PARTICLES]
    if is_surname_first:
        cut = min(max(particles, default=-1) + 2, len(words) - 1)
        return " ".join(words[cut:]), " ".join(words[:cut])
    cut = max(min(particles, default=len(words) - 1), 1)
    return " ".join(words[:cut]), " ".join(words[cut:])


def likeliest(readings: list[Reading]) -> Reading:
    """The separator that most rows have. If few have any, it is part of a name or a password."""
    if not readings[0].separator:
        return readings[0]
    best = max(readings, key=lambda one: (_rows_cut(one), one.separator != ","))
    is_a_table = 2 * _rows_cut(best) >= sum(not row.is_title for row in best.rows)
    # Separators that only pad the rows are gone from the shortest.
    lines = min(readings, key=lambda one: (_rows_cut(one), sum(len(r.cells[0]) for r in one.rows)))
    is_a_register = all(row.is_title or _is_surname_first(row.cells) for row in lines.rows)
    return best if is_a_table and _rows_cut(best) and not is_a_register else lines


def _is_surname_first(cells: list[str]) -> bool:
    """As in `Nowak, Jan`. A program that writes CSV puts no space after the comma."""
    halves = _NUMBERING.sub("", cells[0]).split(", ")
    return (
        len(cells) == 1 and len(halves) == 2 and all(_is_name(h) and h[0].isupper() for h in halves)
    )


def _rows_cut(reading: Reading) -> int:
    return sum(len(row.cells) > 1 for row in reading.rows)


def pupils(reading: Reading) -> Iterator[Pupil]:
    rows = reading.without_captions()
    _check_title(rows)
    lines = [(row, parts) for row in rows if (parts := _parts(row))]
    last_words = [parts[-1] for _, parts in lines if len(parts) > 1]
    lengths_with_password = {len(p) for _, p in lines if len(p) > 1 and not _is_name(p[-1])}
    are_mostly_short = 2 * sum(len(w) < SHORTEST_PASSWORD for w in last_words) > len(last_words)
    example = None
    for row, parts in lines:
        has_password = _ends_in_password(parts, lengths_with_password, are_mostly_short)
        pupil = None if has_password is None else _pupil(row, parts, has_password)
        if pupil is None:
            raise Refusal(
                "bad-file",
                "Row {row} ({cell} …): cannot tell the name from the login or the password. Add a "
                "first row of headings, such as: first name, surname, password.",
                row=row.number,
                cell=quoted(parts[0]),
            )
        if pupil.surname and not example:
            example = phrase(
                "The list has no headings, so {first_name} is taken as a first name and "
                "{surname} as a surname, and so on.",
                first_name=quoted(pupil.first_name),
                surname=quoted(pupil.surname),
            )
            reading.notes.append(example)
        yield pupil


def _check_title(rows: list[Row]) -> None:
    """`Szachy Junior` looks like a name, but stands apart from the rest."""
    gaps = [after.number - before.number > 1 for before, after in pairwise(rows)]
    if len(gaps) < 2 or len(rows[0].filled) > 1:
        return
    last_word = rows[0].filled[0].split()[-1]
    if is_password(last_word) and last_word[0].isalpha():
        return
    if (gaps[0] and not any(gaps[1:])) or all(len(row.filled) > 1 for row in rows[1:]):
        raise Refusal(
            "bad-file",
            "Row {row}: is this a title or a pupil? Remove it, or add a row of headings.",
            row=rows[0].number,
        )


def _parts(row: Row) -> list[str]:
    """The cells of a table's row, or the words of a list's line, without its number."""
    first, *others = row.filled
    cells = [tidy(cell) for cell in (_NUMBERING.sub("", first), *others) if cell]
    if len(cells) != 1:
        return cells
    line = re.sub(r"\A([^\s:]+):", r"\1 ", cells[0])  # login:password
    return [word for word in line.split() if word not in ("-", "–", "—", ":")]


def _is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text))


def _ends_in_password(parts: list[str], lengths: set[int], are_mostly_short: bool) -> bool | None:
    """None if nothing tells. `lengths` are those of the lines that plainly end in a password."""
    *before, last = parts
    if not before:
        return False
    if not _is_name(last):
        return None if _OTHER_DATA.fullmatch(last) else True
    if len(last) < SHORTEST_PASSWORD:
        return None if last.islower() and (lengths or not are_mostly_short) else False
    if last[0].isupper():
        return None if len(parts) in lengths else False
    name = " ".join(before).split()
    if lengths or (len(name) > 1 and all(word[0].isupper() for word in name)):
        return True
    return False if are_mostly_short else None


def _pupil(row: Row, parts: list[str], has_password: bool) -> Pupil | None:
    name, password = (parts[:-1], parts[-1]) if has_password else (parts, "")
    words = " ".join(name).split()
    if len(words) == 1:
        return Pupil(words[0], password, row=row.number)
    cases = {not word[0].islower() for word in words if word not in _PARTICLES and word not in "-–"}
    if not _is_name(" ".join(words)) or len(cases) > 1:
        return None
    if len(name) == 1 or not set(name) <= set(map(tidy, row.cells)):
        if len(words) > _MOST_WORDS or (len(words) > 2 and cases == {False}):
            return None
        return Pupil("", password, *split_name(" ".join(words)), row.number)
    return Pupil("", password, name[0], name[1], row.number) if len(name) == 2 else None
