"""Keeps players' text from acting as anything but text.

Output for a terminal passes through `printable`. Output as XML passes through `wire.xml.escape`,
or through `wire.xml.without_controls` if a client wrote it as XML.
"""

import re

COMMANDS = "".join(map(chr, [*range(0x80, 0x85), *range(0x86, 0xA0), 0x202D, 0x202E]))
"""What XML can hold and no language needs: the C1 controls, which a terminal obeys as it does
escape sequences, and the two bidirectional overrides. U+0085 is only a line break."""

DIRECTIONS = "\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
"""Bidirectional embeddings and isolates. Right-to-left text uses them, but one that is left open
reorders the rest of a terminal's line."""

LINE_BREAKS = "\x85\u2028\u2029"

_UNSAFE = re.compile(f"[\x00-\x1f\x7f{COMMANDS}{DIRECTIONS}{LINE_BREAKS}\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """One line that is safe on a terminal: white space controls become spaces, the others go."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "", text)
