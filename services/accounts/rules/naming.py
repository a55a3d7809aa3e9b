"""The refusals of names."""

from proto.errors import Refusal
from proto.text import names


def require_valid(name: str) -> None:
    if not names.is_valid(name):
        raise Refusal(
            "bad-name",
            "A name has {shortest} to {longest} letters, digits, _ or -.",
            shortest=names.SHORTEST,
            longest=names.LONGEST,
        )


def taken(name: str) -> Refusal:
    return Refusal("name-taken", "The name {name} is taken.", name=name)
