"""Reads the commonest stanza, a message with only a body, several times quicker than a parser.

It takes only what is plainly well-formed. Anything else is the parser's to accept or refuse.
"""

import re

from proto.messages.chat import Stanza
from proto.text.controls import COMMANDS
from proto.wire.xmpp import ns

_ILLEGAL = r"\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_VALUE = rf"""[^<>&'"\t\n\r{_ILLEGAL}]{{0,500}}+"""
# In any order, but each only once: its branch fails if the group of that number has matched.
_ATTRIBUTES = "|".join(
    rf"""{name}=(?({number})(?!))(?P<quote_{name}>['"])(?P<{name}>{_VALUE})(?P=quote_{name})"""
    for number, name in ((2, "type"), (4, "id"), (6, "to"))
)
_BODY = rf"<body>(?:[^<>&{_ILLEGAL}{COMMANDS}]++|&(?:amp|lt|gt|quot|apos);)*+</body>"
_MESSAGE = re.compile(rf"<message(?: (?:{_ATTRIBUTES}))+>(?P<payload>{_BODY})</message>")
_TAGS = (ns.BODY,)


def message(piece: bytes) -> Stanza | None:
    if not (found := _MESSAGE.fullmatch(piece.decode(errors="surrogateescape"))):
        return None
    type, id, to, payload = found.group("type", "id", "to", "payload")
    return Stanza("message", type or "", id or "", to or "", payload, _TAGS)
