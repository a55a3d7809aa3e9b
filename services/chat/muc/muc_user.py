"""The children of the `muc#user` element, in which a room describes an occupant or a change."""

from proto.wire.xml import Element, escape
from proto.wire.xmpp.markup import element
from services.chat.rules import limits
from services.chat.rules.room import Occupant, Room

# Status codes.
ADDRESSES_ARE_SHOWN = "100"
ROOM_HAS_CHANGED = "104"
IT_IS_YOU = "110"
ROOM_IS_LOGGED = "170"
ROOM_IS_NEW = "201"
NICK_WAS_NORMALIZED = "210"
NEW_NICK = "303"
KICKED = "307"
TECHNICAL_REASON = "333"


def item(room: Room, occupant: Occupant, *details: str, nick: str = "") -> str:
    affiliation = room.affiliation(occupant.resource.bare)
    jid, role = occupant.resource.jid, occupant.role
    return element("item", *details, affiliation=affiliation, role=role, jid=jid, nick=nick)


def reason(order: Element) -> str:
    """Repeats the reason that an invitation or an order gives, if any."""
    words = order.findtext("{*}reason", "")[: limits.REMARK_CHARACTERS]
    return element("reason", escape(words)) if words else ""


def status(*codes: str) -> str:
    return "".join(element("status", code=code) for code in codes)
