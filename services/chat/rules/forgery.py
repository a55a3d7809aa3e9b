"""What only the server may say. Clients that trust it would show words under another's name."""

from proto.errors import Refusal
from proto.messages.chat import Stanza
from proto.wire.xmpp import ns, trees

_COPIES = frozenset(
    {ns.tag(ns.CARBONS, "sent"), ns.tag(ns.CARBONS, "received"), ns.tag(ns.MAM, "result")}
)
_SERVER_ONLY = frozenset({ns.STANZA_ID, ns.MUC_USER_X})
_ROOM_ONLY = _SERVER_ONLY | {ns.tag(ns.DELAY, "delay"), ns.tag(ns.ADDRESSES, "addresses")}
_ROSTER = ns.tag(ns.ROSTER, "query")


def sanitized(message: Stanza, *, is_in_room: bool = False) -> Stanza:
    """A client's message as it may be passed on. Honest clients echo marks, so those just go."""
    if not _COPIES.isdisjoint(message.tags):
        raise Refusal("forbidden", "Only the server sends carbon copies and archive results.")
    return trees.without(message, _ROOM_ONLY if is_in_room else _SERVER_ONLY)


def check_request(iq: Stanza) -> None:
    """For one that goes to another client, which could take it for a roster push."""
    if _ROSTER in iq.tags:
        raise Refusal("forbidden", "A roster is a matter between its owner and the server.")
