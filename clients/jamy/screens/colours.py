"""Reads the ANSI colours in a line, and lets no other control character through."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proto.text.controls import printable

NAMES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_STYLE = re.compile(r"\x1b\[([0-9;]{0,32})m")


class Span(NamedTuple):
    text: str
    colour: str
    """One of `NAMES`, or empty."""
    is_bold: bool


def spans(line: str) -> Iterator[Span]:
    colour, is_bold = "", False
    pieces = ["", *_STYLE.split(line)]
    for codes, text in zip(pieces[::2], pieces[1::2], strict=True):
        for code in (int(digits or 0) for digits in codes.split(";")):
            if code in (0, 1, 22):
                is_bold = code == 1
            if code in (0, 39):
                colour = ""
            elif 30 <= code <= 37 or 90 <= code <= 97:
                colour = NAMES[code % 10]
        if text:
            yield Span(printable(text), colour, is_bold)


def uncoloured(line: str) -> str:
    return "".join(span.text for span in spans(line))
