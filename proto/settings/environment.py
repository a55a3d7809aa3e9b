"""Reads one `TAWERNA_` variable. A game from outside this project reads its own settings so."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from proto.errors import ConfigError
from proto.settings import parsers

T = TypeVar("T")


@dataclass(frozen=True)
class Environment:
    """Names are given without the prefix. An empty variable counts as unset."""

    variables: Mapping[str, str] = field(repr=False)

    def text(self, name: str, default: str = "") -> str:
        return self.variables.get(f"TAWERNA_{name}", "").strip() or default

    def read(self, name: str, default: str, parse: Callable[[str], T]) -> T:
        try:
            return parse(self.text(name, default))
        except parsers.Expected as expected:
            raise self.wrong(name, str(expected)) from None

    def wrong(self, name: str, expected: str) -> ConfigError:
        return ConfigError(f"TAWERNA_{name} must be {expected}, not {self.text(name)!r}.")

    def matching(self, name: str, default: str, pattern: str, expected: str) -> str:
        """The default need not match."""
        parse = parsers.matching(pattern, expected)
        return self.read(name, "", parse) if self.text(name) else default

    def choice(self, name: str, *options: str) -> str:
        """The first option is the default."""
        return self.read(name, options[0], parsers.choice(*options))

    def flag(self, name: str) -> bool:
        return self.read(name, "0", parsers.flag)

    def number(self, name: str, default: float, least: float = 0) -> float:
        return self.read(name, str(default), parsers.number(least))

    def count(self, name: str, default: int, least: int = 0) -> int:
        return self.read(name, str(default), parsers.count(least))

    def path(self, name: str) -> Path | None:
        return self.read(name, "", parsers.optional_path)

    def port(self, door: str, default: int) -> int | None:
        """The port of one of the gateway's doors, or None if it is `off`."""
        return self.read(f"{door.upper()}_PORT", str(default), parsers.port)
