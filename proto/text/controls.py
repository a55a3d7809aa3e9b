"""Keeps players' text from acting as anything but text."""

import re

# Controls, line and paragraph separators, bidirectional overrides, and what XML cannot hold.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """One line that is safe on a terminal: white space controls become spaces, the others go."""
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "", text)
