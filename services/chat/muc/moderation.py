"""Kicking, and giving or taking voice and the moderator's role (XEP-0045, 8 and 9.6)."""

from proto.errors import Refusal
from proto.messages.chat import Kicked
from proto.wire.xml import Element
from proto.wire.xmpp import ns
from proto.wire.xmpp.markup import element
from services.chat.domain import Domain
from services.chat.iq_handlers import At, IqRequest, on_iq
from services.chat.muc import muc_user, occupancy, occupant_presence, visibility
from services.chat.rules.room import Occupant, Room, check_role


@on_iq("get", ns.MUC_ADMIN, "query", At.ROOM)
def read(domain: Domain, request: IqRequest) -> str:
    room = visibility.get_room(domain, request.sender, request.to.bare)
    asked = _items(request)[0]
    if asked.get("affiliation") == "owner":
        listed = [element("item", affiliation="owner", jid=room.owner)]
    else:
        shown = visibility.occupants(domain, room, request.sender)
        occupants = (occupant for occupant in shown if occupant.role == asked.get("role"))
        listed = [muc_user.item(room, occupant, nick=occupant.nick) for occupant in occupants]
    return element("query", *listed, xmlns=ns.MUC_ADMIN)


@on_iq("set", ns.MUC_ADMIN, "query", At.ROOM)
def change(domain: Domain, request: IqRequest) -> None:
    room = visibility.get_room(domain, request.sender, request.to.bare)
    moderator = room.moderator(request.sender)
    # Each change goes to the whole room, so a nick that is named again gets only its last.
    items = {item.get("nick"): item for item in _items(request)}.values()
    for item in items:
        if item.get("affiliation") and not item.get("role"):
            raise Refusal("feature-not-implemented", "Rooms have no members, admins or bans.")
        check_role(role := item.get("role", ""))
        target = visibility.with_nick(domain, room, request.sender, item.get("nick", ""))[0]
        room.check_role_change(moderator, target, role)
    for item in items:
        nick, role = item.get("nick", ""), item.get("role", "")
        details = _details(domain, room, moderator, room.with_nick(nick)[0], item)
        for occupant in room.with_nick(nick):
            occupant.role = role
            _apply(domain, room, occupant, details)
        if role == "none":
            domain.context.publish(Kicked(room.address, nick, request.sender.bare))


def _details(domain: Domain, room: Room, by: Occupant, target: Occupant, order: Element) -> str:
    """All who see the target get these, so they are left out if any may not hear the moderator."""
    contacts, moderator, affected = domain.contacts, by.resource.bare, target.resource.bare
    audience = visibility.met_by(domain, room, affected, room.occupants.values())
    if not all(contacts.may_meet(moderator, each.resource.bare) for each in audience):
        return ""
    has_voice = not (contacts.is_muted(moderator) or contacts.barrier(moderator, affected))
    return element("actor", nick=by.nick) + (muc_user.reason(order) if has_voice else "")


def _apply(domain: Domain, room: Room, occupant: Occupant, details: str) -> None:
    if occupant.role == "none":
        occupancy.expel(domain, room, occupant, details)
    else:
        domain.rooms.save_occupant(room, occupant)
        occupant_presence.broadcast(domain, room, occupant, muc_user.item(room, occupant, details))


def _items(request: IqRequest) -> list[Element]:
    if items := request.query.findall(ns.tag(ns.MUC_ADMIN, "item")):
        return items
    raise Refusal("bad-request", "The request names no item.")
