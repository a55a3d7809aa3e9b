"""The headings, Polish and English, of the columns that name a person."""

import re

from proto.text import names

FIRST_NAME = ("imie", "imiona", "firstname", "firstnames", "givenname", "forename", "first")
SURNAME = ("nazwisko", "surname", "lastname", "familyname", "last")
FULL_NAME = ("imieinazwisko", "imienazwisko", "imionainazwisko", "fullname", "nameandsurname")
SURNAME_FIRST = (
    *("nazwiskoiimie", "nazwiskoimie", "nazwiskoiimiona"),
    *("surnameandname", "surnameandfirstname"),
)

_LONGEST = 100
_NOISE = re.compile(r"\(.*?\)|[\W_]|(?<=.)\b(ucznia|dziecka|studenta)\b")


def key(cell: str) -> str:
    """As the tuples above spell it: `Imię ucznia:` is `imie`, and `First_Name` is `firstname`."""
    return _NOISE.sub("", names.plain(cell[:_LONGEST]))
