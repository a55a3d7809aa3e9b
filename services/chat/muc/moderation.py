"""Kicking, and giving or taking voice and the moderator's role (XEP-0045, 8 and 9.6)."""

from proto.errors import Refusal
from proto.messages.chat import Kicked, Stanza
from proto.wire.xml import Element
from proto.wire.xmpp import ns
from proto.wire.xmpp.markup import element
from services.chat.domain import Domain
from services.chat.iq_handlers import At, IqRequest, on_iq
from services.chat.muc import muc_user, occupant_presence
from services.chat.rules.room import Occupant, Room


@on_iq("get", ns.MUC_ADMIN, "query", At.ROOM)
def read(domain: Domain, request: IqRequest) -> str:
    room = domain.rooms.get(request.to.bare)
    asked = _items(request)[0]
    if asked.get("affiliation") == "owner":
        listed = [element("item", affiliation="owner", jid=room.owner)]
    else:
        occupants = (
            occupant for occupant in room.one_per_nick() if occupant.role == asked.get("role")
        )
        listed = [muc_user.item(room, occupant, nick=occupant.nick) for occupant in occupants]
    return element("query", *listed, xmlns=ns.MUC_ADMIN)


@on_iq("set", ns.MUC_ADMIN, "query", At.ROOM)
def change(domain: Domain, request: IqRequest) -> None:
    room = domain.rooms.get(request.to.bare)
    moderator = room.moderator(request.sender)
    # Each change goes to the whole room, so a nick that is named again gets only its last.
    items = {item.get("nick"): item for item in _items(request)}.values()
    for item in items:
        if item.get("affiliation") and not item.get("role"):
            raise Refusal("feature-not-implemented", "Rooms have no members, admins or bans.")
        room.check_role_change(moderator, item.get("nick", ""), item.get("role", ""))
    for item in items:
        nick, role = item.get("nick", ""), item.get("role", "")
        details = element("actor", nick=moderator.nick) + muc_user.reason(item)
        for occupant in room.with_nick(nick):
            occupant.role = role
            _apply(domain, room, occupant, muc_user.item(room, occupant, details))
        if role == "none":
            domain.context.publish(Kicked(room.address, nick, request.sender.bare))


def _apply(domain: Domain, room: Room, occupant: Occupant, item: str) -> None:
    if occupant.role == "none":
        domain.rooms.remove_occupant(room, occupant)
        occupant.presence = Stanza("presence")
        occupant_presence.broadcast_departure(
            domain, room, occupant, item + muc_user.status(muc_user.KICKED)
        )
    else:
        domain.rooms.save_occupant(room, occupant)
        occupant_presence.broadcast(domain, room, occupant, item)


def _items(request: IqRequest) -> list[Element]:
    if items := request.query.findall(ns.tag(ns.MUC_ADMIN, "item")):
        return items
    raise Refusal("bad-request", "The request names no item.")
