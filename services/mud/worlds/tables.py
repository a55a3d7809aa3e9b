"""Reads TOML tables field by field, and notes every mistake instead of stopping at the first."""

import difflib
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from proto.text.controls import printable
from proto.text.names import plain
from services.mud.rules.traits import Dice, Traits


class Mistake(NamedTuple):
    file: str
    where: str
    cause: str

    def __str__(self) -> str:
        return printable(": ".join(filter(None, self)))


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(plain(word), list(known), n=1)
    return f' (did you mean "{close[0]}"?)' if close else ""


def _one_line(text: str) -> str:
    return " ".join(text.split() if text.isprintable() else printable(text).split())


class Table:
    """A wrong or missing value is noted, and a harmless one is returned in its place."""

    def __init__(
        self, values: Mapping[str, object], file: str, path: str, mistakes: list[Mistake]
    ) -> None:
        self.values, self.file, self._path, self._mistakes = values, file, path, mistakes
        self._asked: set[str] = set()

    def wrong(self, key: str, cause: str) -> None:
        self._mistakes.append(Mistake(self.file, f"{self._path}{key}".rstrip("."), cause))

    def finish(self) -> None:
        """Notes the keys that nobody has asked for."""
        for key in self.values:
            if key not in self._asked:
                self.wrong(key, f"no such key belongs here{suggestion(key, self._asked)}")

    def _get(self, key: str, default: object) -> object:
        self._asked.add(key)
        return self.values.get(key, default)

    def text(self, key: str, default: str | None = None) -> str:
        """Required unless it has a default. It becomes one line."""
        value = self._get(key, default)
        if isinstance(value, str) and (value.strip() or default is not None):
            return _one_line(value)
        self.wrong(key, "it is missing" if value is None else "it must be some text in quotes")
        return ""

    def texts(self, key: str) -> tuple[str, ...]:
        value = self._get(key, [])
        if isinstance(value, list) and all(isinstance(v, str) and v.strip() for v in value):
            return tuple(map(_one_line, value))
        self.wrong(key, 'it must be a list of texts, such as ["a", "b"]')
        return ()

    def choice(self, key: str, options: Iterable[str], default: str | None = None) -> str:
        value = self.text(key, default)
        if value and value not in options:
            self.wrong(key, f'it must be one of {", ".join(options)}, not "{value}"')
            return default or ""
        return value

    def flag(self, key: str, *, default: bool = False) -> bool:
        if not isinstance(value := self._get(key, default), bool):
            self.wrong(key, "it must be true or false, with no quotes")
        return value is True

    def number(self, key: str, least: float, default: float | None = None) -> float:
        value = self._get(key, default)
        if isinstance(value, int | float) and not isinstance(value, bool) and least <= value <= 1e9:
            return value
        self.wrong(key, f"it must be a number from {least:g} to a billion, with no quotes")
        return least

    def seconds(self, key: str, default: float) -> float:
        if self._get(key, None) is None:
            return default
        return math.inf if self.values[key] == "never" else self.number(key, least=1)

    def dice(self, key: str, default: str | None = None) -> Dice:
        value = self._get(key, default)
        if (dice := Dice.parse(str(value))) is None:
            self.wrong(key, 'it must be dice such as "2k6+1", or a whole number')
        return dice or Dice()

    def traits(self, key: str) -> Traits:
        table = self.table(key)
        traits = Traits._make(map(table._whole, Traits._fields))
        table.finish()
        return traits

    def _whole(self, key: str) -> int:
        if type(value := self._get(key, 0)) is int and abs(value) <= 1_000_000:
            return value
        self.wrong(key, "it must be a whole number, a million at most")
        return 0

    def table(self, key: str) -> "Table":
        if not isinstance(value := self._get(key, {}), dict):
            self.wrong(key, "it must be a table")
            value = {}
        return Table(value, self.file, f"{self._path}{key}.", self._mistakes)

    def tables(self, key: str) -> Iterator[tuple[str, "Table"]]:
        """The tables such as `[places.rynek]`, each finished once the caller has read it."""
        outer = self.table(key)
        for name in outer.values:
            inner = outer.table(name)
            yield name, inner
            inner.finish()
