"""Writes XML as strings, which is several times quicker than building trees."""

from datetime import UTC, datetime

from proto.messages.chat import Broadcast, Stanza
from proto.wire.xml import escape
from proto.wire.xmpp import ns


def attribute(name: str, value: str) -> str:
    """With its leading space. An empty value gives nothing."""
    return f' {name}="{escape(value)}"' if value else ""


def element(tag: str, /, *children: str, **attributes: str) -> str:
    """The children are XML, so pass words through `escape`. `from_` is written as `from`."""
    head = "".join(attribute(name.rstrip("_"), value) for name, value in attributes.items())
    content = "".join(children)
    return f"<{tag}{head}>{content}</{tag}>" if content else f"<{tag}{head}/>"


def render(stanza: Stanza, sender: str, to: str, extra: str = "") -> str:
    """Each stanza names its namespace, so that it is right on a WebSocket and when forwarded."""
    head = (
        f'<{stanza.kind} xmlns="{ns.CLIENT}"{attribute("from", sender)}{attribute("to", to)}'
        f"{attribute('type', stanza.type)}{attribute('id', stanza.id)}{stanza.attributes}"
    )
    if stanza.payload or extra:
        return f"{head}>{stanza.payload}{extra}</{stanza.kind}>"
    return f"{head}/>"


def broadcast(stanza: Stanza, sender: str, extra: str = "") -> Broadcast:
    xml = render(stanza, sender, "", extra).encode()
    cut = len(f'<{stanza.kind} xmlns="{ns.CLIENT}"')
    return Broadcast(xml[:cut], xml[cut:])


def text_message(kind: str, words: str, id: str = "") -> Stanza:
    """A message of the type `kind`, with only a body."""
    return Stanza("message", kind, id, payload=element("body", escape(words)), tags=(ns.BODY,))


def timestamp(microseconds: int, precision: str = "microseconds") -> str:
    """XEP-0082."""
    seconds, rest = divmod(microseconds, 1_000_000)
    moment = datetime.fromtimestamp(seconds, UTC).replace(microsecond=rest, tzinfo=None)
    return f"{moment.isoformat(timespec=precision)}Z"


def delay(microseconds: int, by: str = "") -> str:
    """XEP-0203."""
    return element("delay", xmlns=ns.DELAY, from_=by, stamp=timestamp(microseconds))
