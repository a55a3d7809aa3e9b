"""Finds `TAWERNA_` variables that nothing reads, which are usually misspelt."""

from collections.abc import Mapping
from pathlib import Path

from proto.settings.env_file import INTERNAL, PREFIX
from proto.settings.registry import REGISTRY
from proto.text.controls import printable

_ROOT = Path(__file__).parents[2]
_NOT_GAMES = {"ACCOUNTS", "BROKER", "RUNTIME"}


def warnings(variables: Mapping[str, str]) -> list[str]:
    """One for each, which names the nearest real setting."""
    known = {setting.name for setting in REGISTRY.values()}
    strays = {
        name: name.upper().removeprefix(PREFIX)
        for name in sorted(variables)
        if name.upper().startswith(PREFIX)
        and not name.startswith(INTERNAL)
        and not (name.upper() in variables and name.upper().removeprefix(PREFIX) in known)
    }
    if not strays:
        return []
    # A game from outside the project registers nothing, so all under its name counts as its own.
    doors = _modules("gateway/doors")
    games = (doors | _modules("services")) - {name.partition("_")[0] for name in known}
    theirs = tuple(f"{PREFIX}{game}_" for game in games - _NOT_GAMES)
    known |= {f"{door}_PORT" for door in doors}
    return [
        f"{printable(name)} is not a setting. Did you mean {PREFIX}{_nearest(stray, known)}?"
        for name, stray in strays.items()
        if not name.startswith(theirs)
    ]


def _modules(package: str) -> set[str]:
    """By their files, since `proto` may not import them."""
    return {file.stem.upper() for file in (_ROOT / package).glob("[!_.]*")}


def _nearest(stray: str, known: set[str]) -> str:
    from difflib import SequenceMatcher

    def likeness(name: str) -> float:
        # Letters alone would take PORT for HOST, so whole words count too.
        words, other = set(name.split("_")), set(stray.split("_"))
        return SequenceMatcher(None, stray, name).ratio() + len(words & other) / len(words) / 4

    return max(sorted(known), key=likeness)
