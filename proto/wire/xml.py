"""XML from strangers, and XML for them.

lxml has no size limit, accepts a DOCTYPE, and keeps every name that it has seen. So `Splitter`
finds where an element ends and enforces the limits on bytes, and only then does `parse` see it.
Both raise a `Refusal`: `bad-xml` or `too-large`.
"""

import re
from concurrent.futures import ThreadPoolExecutor

from lxml import etree

from proto.errors import Refusal
from proto.text.controls import COMMANDS, DIRECTIONS, LINE_BREAKS
from proto.text.wording import phrase

Element = etree._Element

LARGEST_BEFORE_LOGIN = 10 * 1024
LARGEST = 256 * 1024
DEEPEST = 32

_NAME = rb"[A-Za-z_\x80-\xff][\w:.\x80-\xff-]*+"
_ATTRIBUTES = rb"""(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+"""
_LEAF = re.compile(rb"<(%b)%b(?:(?<=/)>|>[^<]*+</\1>)" % (_NAME, _ATTRIBUTES))
_TAG_NAME = re.compile(rb"</?(%b)" % _NAME)
_TEXT = re.compile(rb"(?!<)\s*+[^<\n]*+")
_MARKUP = re.compile(rb"<")
_IN_TAG = re.compile(rb"""[<>"']""")
_IN_QUOTES = {ord('"'): re.compile(rb'[<"]'), ord("'"): re.compile(rb"[<']")}
_SECTIONS = {
    b"<!--": re.compile(rb"-->"),
    b"<![CDATA[": re.compile(rb"\]\]>"),
    b"<?": re.compile(rb"\?>"),
}


class Splitter:
    """Cuts bytes into pieces: elements, and the text, comments and instructions between them.

    Each byte is scanned once, however the input is split.
    """

    __slots__ = ("_at", "_buffer", "_markup", "_open", "_sought", "limit")

    def __init__(self) -> None:
        self.limit = LARGEST_BEFORE_LOGIN
        self._buffer = bytearray()
        self._at = self._markup = 0
        """Where the scan stands, and where the tag or section that it is in began."""
        self._sought = _MARKUP
        self._open: list[bytearray] = []

    @property
    def has_unfinished_piece(self) -> bool:
        return bool(self._buffer)

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def next(self) -> bytes | None:
        """Text comes as it arrives, and a piece of it holds one line at most, after white space."""
        buffer = self._buffer
        if not buffer:
            return None
        if text := _TEXT.match(buffer):
            return self._cut(text.end())
        leaf = None if self._at else _LEAF.match(buffer)
        length = leaf.end() if leaf else self._scan()
        if (length or len(buffer)) > self.limit:
            raise Refusal(
                "too-large", "A message may have {size} KiB at most.", size=self.limit // 1024
            )
        return self._cut(length) if length else None

    def _cut(self, length: int) -> bytes:
        piece = bytes(self._buffer[:length])
        del self._buffer[:length]
        self._at = 0
        return piece

    def _scan(self) -> int | None:
        """The length of the first piece, if all of it is here."""
        while found := self._sought.search(self._buffer, self._at, self.limit):
            self._at = found.end()
            if self._sought is _MARKUP:
                if not self._enter_markup(found.start()):
                    return None
            elif self._pass(self._buffer[self._at - 1]) and not self._open:
                return self._at
        may_be_split = 2 if self._sought in _SECTIONS.values() else 0
        self._at = max(self._at, len(self._buffer) - may_be_split)
        return None

    def _enter_markup(self, start: int) -> bool:
        """False if it is too early to tell what begins here."""
        self._markup = start
        head = bytes(self._buffer[start : min(start + 9, self.limit)])
        for opening, closing in _SECTIONS.items():
            if head.startswith(opening):
                self._at, self._sought = start + len(opening), closing
                return True
        if head == b"</" or any(opening.startswith(head) for opening in _SECTIONS):
            self._at = start
            return False
        if head.startswith(b"<!"):
            raise Refusal("bad-xml", "A DOCTYPE is not allowed.")
        if not _TAG_NAME.match(head):
            raise Refusal("bad-xml", "A name must follow <. In text, write it as &lt;.")
        self._sought = _IN_TAG
        return True

    def _pass(self, byte: int) -> bool:
        """Takes the last byte of what was sought. True if it ends a tag or a section."""
        if byte == ord("<"):
            raise Refusal("bad-xml", "A tag or a quotation is not closed.")
        if byte != ord(">"):
            self._sought = _IN_QUOTES[byte] if self._sought is _IN_TAG else _IN_TAG
            return False
        if tag := _TAG_NAME.match(self._buffer, self._markup):
            self._nest(bytearray(tag[1]))
        self._sought = _MARKUP
        return True

    def _nest(self, name: bytearray) -> None:
        if self._buffer[self._markup + 1] == ord("/"):
            if not self._open or self._open.pop() != name:
                raise Refusal("bad-xml", "A closing tag does not match its opening tag.")
        elif len(self._open) >= DEEPEST:
            raise Refusal(
                "too-large", "A message may be {depth} levels deep at most.", depth=DEEPEST
            )
        elif self._buffer[self._at - 2] != ord("/"):
            self._open.append(name)


# What libxml2 interns: the names of elements, instructions and attributes, namespaces, and runs
# of white space. It need not be exact, as long as it finds each of them.
_INTERNED = re.compile(
    rb"""<[^\s/><]++|\sxmlns[^\s=<]*+\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+')"""
    rb"|\s[^\s=<]++(?=\s*+=)|>\s++(?=<)"
)
_MOST_INTERNED_BYTES = 128 * 1024


class _Parser:
    """Names stay for the life of the thread that parsed them. Once this thread has its fill, a
    document with new ones goes to a thread of its own."""

    def __init__(self) -> None:
        self._parser = self._new_parser()
        self._interned: set[bytes] = set()
        self._room = _MOST_INTERNED_BYTES

    @staticmethod
    def _new_parser() -> etree.XMLParser:
        return etree.XMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)

    def parse(self, element: bytes) -> Element:
        names = _INTERNED.findall(element)
        if not self._interned.issuperset(names):
            size = sum(map(len, set(names) - self._interned))
            if size > self._room:
                with ThreadPoolExecutor(1) as thread:
                    return thread.submit(etree.fromstring, element, self._new_parser()).result()
            self._room -= size
            self._interned.update(names)
        return etree.fromstring(element, self._parser)


_parser = _Parser()


def parse(element: bytes) -> Element:
    """Reads an element in UTF-8, as `Splitter` has cut it."""
    try:
        return _parser.parse(element)
    except etree.XMLSyntaxError as error:
        why = phrase("This is not well-formed XML: {detail}.", detail=error.msg[:200])
        if "entity" in error.msg.lower():
            raise Refusal("bad-xml", "{why} Write & as &amp;.", why=why) from None
        raise Refusal("bad-xml", "{why}", why=why) from None


_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    character: f"&#{ord(character)};" for character in f"\t\n\r{LINE_BREAKS}{DIRECTIONS}"
}
_SPECIAL = re.compile(f"[{''.join(_ENTITIES)}\x00-\x1f\x7f{COMMANDS}\ud800-\udfff\ufffe\uffff]")
_COMMAND = re.compile(f"[{COMMANDS}]")
_REFERENCE = re.compile(r"<!\[CDATA\[.*?]]>|&#(?:x0*([0-9a-fA-F]+)|0*([0-9]+));", re.DOTALL)
_REPLACEMENT = "\ufffd"


def escape(text: str) -> str:
    """Fit for text or a double-quoted attribute, as one line that is safe on a terminal.

    Controls are left out. Line breaks and marks of direction become character references.
    """
    return _SPECIAL.sub(_entity, text)


def _entity(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0], "")


def without_controls(markup: str) -> str:
    """Well-formed XML, with U+FFFD for each of `COMMANDS`, written plainly or as a reference.

    To leave one out could join its neighbours into markup, such as the `]]>` that ends a CDATA.
    """
    if not markup.isascii():
        markup = _COMMAND.sub(_REPLACEMENT, markup)
    return _REFERENCE.sub(_harmless, markup) if "&#" in markup else markup


def _harmless(found: re.Match[str]) -> str:
    code = int(found[1], 16) if found[1] else int(found[2] or 0)
    return _REPLACEMENT if chr(code) in COMMANDS else found[0]
