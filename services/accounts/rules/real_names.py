"""A pupil's real name, and the logins that can be made from it."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from services.accounts.rules import texts

_LONGEST_STEM = 20


class RealName(NamedTuple):
    first_name: str = ""
    surname: str = ""

    @staticmethod
    def of(first_name: str, surname: str) -> "RealName":
        return RealName(
            texts.line(first_name, "first_name", texts.LONGEST_LABEL),
            texts.line(surname, "surname", texts.LONGEST_LABEL),
        )

    @property
    def key(self) -> str:
        """The same in any letter case, and with the surname first. Empty if there is no name."""
        return " ".join(sorted(f"{self.first_name} {self.surname}".casefold().split()))

    @property
    def is_full(self) -> bool:
        return " " in self.key

    def logins(self) -> Iterator[str]:
        """`lucja_z`, `lucja_z2` and so on. Every player sees a login, so it hides the surname."""
        first, *others = _words(self.first_name)[:1] + _words(self.surname) or ["gracz"]
        if not others:  # the whole name may have come in one field
            others = _words(self.first_name)[1:][-1:]
        stem = first[:_LONGEST_STEM] + (f"_{others[0][0]}" if others else "")
        if len(stem) > 1:
            yield stem
        yield from (f"{stem}{number}" for number in count(2))


def _words(text: str) -> list[str]:
    """In the letters that every keyboard has, whatever the alphabet."""
    from anyascii import anyascii  # only an import of a class needs it

    return re.sub("[^a-z0-9 ]", "", anyascii(text).lower()).split()
