"""Checks TOML tables against `schema`, and notes every mistake instead of stopping at the first."""

import difflib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, TypeVar, get_args

import msgspec
from msgspec.structs import FieldInfo

from proto.text.controls import printable
from proto.text.names import plain
from services.mud.worlds.schema import Entries, Text

S = TypeVar("S", bound=msgspec.Struct)


class Mistake(NamedTuple):
    file: str
    where: str
    cause: str

    def __str__(self) -> str:
        return printable(": ".join(filter(None, self)))


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(plain(word), list(known), n=1)
    return f' (did you mean "{close[0]}"?)' if close else ""


def one_line(value: Any) -> Any:
    """Joins a text's lines, and those of each text in a tuple. Any other value stays."""
    if isinstance(value, str):
        return " ".join(value.split() if value.isprintable() else printable(value).split())
    return tuple(map(one_line, value)) if isinstance(value, tuple) else value


@cache
def _fields(schema: type[msgspec.Struct]) -> dict[str, FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(schema)}


class Table(NamedTuple):
    """A table's values, and its place in the files for the report of mistakes."""

    values: Mapping[str, object]
    file: str
    path: str
    mistakes: list[Mistake]

    def wrong(self, key: str, cause: str) -> None:
        self.mistakes.append(Mistake(self.file, f"{self.path}{key}".rstrip("."), cause))

    def read(self, schema: type[S], **defaults: str) -> S:
        """A wrong or missing value is noted and replaced, so that checking can go on.

        msgspec stops at a table's first mistake, so it is given one key at a time.
        """
        fields = _fields(schema)
        sound: dict[str, object] = dict(defaults)
        for key, field in fields.items():
            if key in self.values:
                if (value := self._convert(key, field.type)) is not None:
                    sound[key] = value
            elif field.required and key not in sound:
                self.wrong(key, "it is missing")
            if field.required and key not in sound:
                sound[key] = get_args(field.type)[0]()  # "" or 0.0
        for key in self.values:
            if key not in fields:
                self.wrong(key, f"no such key belongs here{suggestion(key, fields)}")
        return schema(**sound)

    def text(self, key: str) -> str:
        """An entry that must be a text."""
        return self._convert(key, Text) or ""

    def entry(self, key: str) -> "Table":
        """An entry that must be a table, such as `rynek` in `places`."""
        return self.inner(key, self._convert(key, Entries) or {})

    def inner(self, key: str, values: Mapping[str, object]) -> "Table":
        """The table of a field that `read` has checked."""
        return Table(values, self.file, f"{self.path}{key}.", self.mistakes)

    def _convert(self, key: str, kind: Any) -> Any:
        """None, which TOML cannot write, stands for a wrong value."""
        with suppress(msgspec.ValidationError):
            return one_line(msgspec.convert(self.values[key], kind))
        self.wrong(key, f"it must be {get_args(kind)[1].description}")
        return None
