"""Looks into a stanza, for the few that the server must understand and not just pass on."""

from dataclasses import replace

from lxml import etree

from proto.messages.chat import Stanza
from proto.text.wording import language_of
from proto.wire.xml import Element, Splitter, parse
from proto.wire.xmpp import markup, ns


def of(stanza: Stanza) -> Element:
    return parse(markup.render(stanza, "", "").encode())


def language(stanza: Stanza) -> str:
    """The server's language for the stanza's own `xml:lang`. Empty if it has none."""
    if "xml:lang" not in stanza.attributes:
        return ""
    tag = of(Stanza(stanza.kind, attributes=stanza.attributes)).get(ns.LANG)
    return language_of(tag) if tag else ""


def xml(element: Element) -> str:
    """It declares the namespaces that it needs."""
    return etree.tostring(element, encoding="unicode", with_tail=False)


def without(stanza: Stanza, unwanted: frozenset[str]) -> Stanza:
    """The other children stay as they were written."""
    if unwanted.isdisjoint(stanza.tags):
        return stanza
    splitter, written = Splitter(), stanza.payload.encode()
    splitter.limit = len(written)  # the stanza has been accepted, so its size is no error
    splitter.feed(written)
    children = (piece for piece in iter(splitter.next, None) if _is_element(piece))
    kept = [pair for pair in zip(stanza.tags, children, strict=True) if pair[0] not in unwanted]
    payload = b"".join(child for _, child in kept).decode()
    return replace(stanza, payload=payload, tags=tuple(tag for tag, _ in kept))


def _is_element(piece: bytes) -> bool:
    return piece.startswith(b"<") and not piece.startswith(b"<![CDATA[")
