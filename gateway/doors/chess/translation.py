"""Documents to messages and back. Fields and attributes have the same names, so tables do it."""

import dataclasses
from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple

from proto.errors import Refusal
from proto.messages import chat, chess
from proto.messages.base import Message
from proto.messages.public import public_fields
from proto.wire.documents import element
from proto.wire.xml import Element

LONGEST_ATTRIBUTE = 300

_TAGS: dict[type[Message], str] = {
    chess.Error: "error",
    chess.About: "about",
    chess.Invitation: "invite",
    chess.Declined: "decline",
    chess.Cancelled: "cancel",
    chess.GameState: "game",
    chess.Moved: "move",
    chess.Checked: "check",
    chess.Options: "legal",
    chess.Option: "option",
    chess.DrawOffered: "draw",
    chess.Ended: "end",
    chess.Record: "history",
    chess.Ply: "ply",
    chess.Listing: "games",
    chess.Listed: "game",
    chess.Online: "who",
    chess.Player: "player",
    chess.Whispered: "message",
    chat.Said: "message",
}
_CHILDREN: dict[type[Message], str] = {
    chess.Options: "options",
    chess.Record: "plies",
    chess.Listing: "games",
    chess.Online: "players",
}


class _Field(NamedTuple):
    name: str
    attribute: str
    is_number: bool
    is_required: bool


def _fields(kind: Any) -> dict[str, _Field]:
    """By attribute."""
    fields = (
        _Field(
            field.name,
            "from" if field.name == "sender" else field.name.replace("_", "-"),
            field.type in (int, int | None),
            field.default is dataclasses.MISSING,
        )
        for field in dataclasses.fields(kind)
        if field.name in public_fields(kind)
    )
    return {field.attribute: field for field in fields}


_FIELDS = {kind: _fields(kind) for kind in (*chess.REQUESTS, *_TAGS, chess.Position)}
_REQUESTS: dict[str, type[Message]] = {tag: kind for kind, tag in chess.REQUESTS.items()}


def request_of(document: Element) -> Message:
    """Ignores attributes that it does not know, and empty ones."""
    kind = _REQUESTS.get(str(document.tag))
    if kind is None:
        raise Refusal("unknown-request", f"The requests are: {', '.join(_REQUESTS)}.")
    fields = _FIELDS[kind]
    values: dict[str, str | int] = {}
    for attribute, value in document.items():
        if (field := fields.get(attribute)) and (value := value.strip()):
            values[field.name] = _value(field, value)
    if "text" in fields:
        values["text"] = "".join(document.itertext()) if len(document) else document.text or ""
    try:
        make: Callable[..., Message] = kind
        return make(**values)
    except TypeError:
        missing = [f.attribute for f in fields.values() if f.is_required and f.name not in values]
        raise Refusal("bad-request", f"The attribute {missing[0]} is required.") from None


def _value(field: _Field, text: str) -> str | int:
    if len(text) > LONGEST_ATTRIBUTE:
        raise Refusal("bad-request", f"The attribute {field.attribute} is too long.")
    if not field.is_number:
        return text
    if not (text.isascii() and text.isdigit() and len(text) <= 18):
        raise Refusal("bad-request", f"The attribute {field.attribute} must be a whole number.")
    return int(text)


def _attributes(kind: type[Message]) -> dict[str, str]:
    """Each with the path to its value. A position's fields are spread among the message's own."""
    paths: dict[str, str] = {}
    for attribute, field in _FIELDS[kind].items():
        if attribute == "position":
            paths |= {name: f"position.{at}" for name, at in _attributes(chess.Position).items()}
        elif attribute not in ("text", _CHILDREN.get(kind)):
            paths[attribute] = field.name
    return paths


def _writer(kind: type[Message]) -> Callable[[Message], str]:
    tag, attributes, children = _TAGS[kind], _attributes(kind), _CHILDREN.get(kind)
    values = attrgetter(*attributes.values())

    def write(message: Message) -> str:
        found = values(message) if len(attributes) > 1 else (values(message),)
        inner = "".join(map(_document, getattr(message, children))) if children else ""
        return element(
            tag, zip(attributes, found, strict=True), getattr(message, "text", ""), inner
        )

    return write


_WRITERS = {kind: _writer(kind) for kind in _TAGS}


def _document(message: Message) -> str:
    return _WRITERS[type(message)](message)


class _Lines:
    """One message goes to each of its listeners in turn, so the last line is worth keeping."""

    def __init__(self) -> None:
        self._message: Message | None = None
        self._line = b""

    def of(self, message: Message) -> bytes:
        if message is not self._message:
            self._message, self._line = message, f"{_document(message)}\n".encode()
        return self._line


line_of = _Lines().of
