"""Which fields of a bus message the outside world sees: in `/api`, in events and in chess's XML.

The list stands apart from the fields, so that a new field is private until it is added there.
"""

import dataclasses
from collections.abc import Callable
from typing import Any

from proto.messages.base import M, Message, is_untagged

_views: dict[type, tuple[str, ...]] = {}


def public(names: str) -> Callable[[type[M]], type[M]]:
    """Goes above `@message`: `@public("game white black")`.

    Of a request, these are the fields that a client may set.
    """

    def declare(kind: type[M]) -> type[M]:
        if unknown := set(names.split()) - set(_all_fields(kind)):
            raise TypeError(f"{kind.__name__} has no field {min(unknown)}.")
        _views[kind] = tuple(names.split())
        return kind

    return declare


def is_public(kind: type[Message]) -> bool:
    return kind in _views or is_untagged(kind)


def public_fields(kind: type[Message]) -> tuple[str, ...]:
    """None, unless declared. A bare `@message` shows them all, as it did in release 0.1."""
    return _views.get(kind, _all_fields(kind) if is_untagged(kind) else ())


def view(value: Any) -> Any:
    """A message as plain data for JSON, with the public fields of it and of those inside it."""
    if isinstance(value, Message):
        return {name: view(getattr(value, name)) for name in public_fields(type(value))}
    if isinstance(value, tuple | list):
        return [view(each) for each in value]
    if isinstance(value, dict):
        return {key: view(each) for key, each in value.items()}
    return value


def _all_fields(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind))
