"""Tidies and bounds what people type into requests."""

from proto.errors import Refusal
from proto.messages.organisers import LONGEST_TEXT, MOST_PUPILS
from proto.text import names
from proto.text.controls import printable

LONGEST_LABEL = 100
_MOST_MINUTES = 100 * 365 * 24 * 60


def line(text: str, field: str, longest: int = LONGEST_TEXT, *, required: bool = False) -> str:
    """On one line, with single spaces and no control characters."""
    if len(text) > longest:
        raise Refusal(
            "too-large",
            "The field {name} may have {longest} characters.",
            name=field,
            longest=longest,
        )
    tidy = names.tidy(printable(" ".join(text.split())))
    if required and not tidy:
        raise Refusal("bad-request", "The field {name} is required.", name=field)
    return tidy


def group_name(text: str) -> str:
    return line(text, "group", LONGEST_LABEL, required=True)


def number(value: int, field: str, least: int, most: int) -> int:
    if not least <= value <= most:
        raise Refusal(
            "bad-request",
            "The field {name} must be from {least} to {most}.",
            name=field,
            least=least,
            most=most,
        )
    return value


def end_of(minutes: int, now: float, *, least: int = 0) -> float:
    """The time that many minutes from now; 0 for none."""
    return now + 60 * minutes if number(minutes, "minutes", least, _MOST_MINUTES) else 0.0


def require_one_class(size: int) -> None:
    if size > MOST_PUPILS:
        raise Refusal("too-large", "At most {most} accounts at a time.", most=MOST_PUPILS)
