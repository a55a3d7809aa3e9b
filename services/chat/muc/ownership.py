"""Naming a room and destroying it (XEP-0045, 10)."""

from proto.errors import Refusal
from proto.messages.chat import RoomDestroyed, Stanza
from proto.text.wording import phrase
from proto.wire.xmpp import ns
from proto.wire.xmpp.markup import element
from services.chat.domain import Domain
from services.chat.iq_handlers import At, IqRequest, on_iq
from services.chat.muc import muc_user, occupant_presence, visibility
from services.chat.rules.room import Room, check_name
from services.chat.xeps import forms

_TITLE = "muc#roomconfig_roomname"
_OFF, _ON = ("", "0", "false"), ("", "1", "true")
_OPENNESS = {
    "muc#roomconfig_membersonly": _OFF,
    "muc#roomconfig_passwordprotectedroom": _OFF,
    "muc#roomconfig_roomsecret": _OFF,
    "muc#roomconfig_publicroom": _ON,
    "muc#roomconfig_whois": ("", "anyone"),
}


@on_iq("get", ns.MUC_OWNER, "query", At.ROOM)
def form(domain: Domain, request: IqRequest) -> str:
    label = request.label(phrase("Room name"))
    title = forms.field(_TITLE, "text-single", _own_room(domain, request).title, label)
    return element("query", forms.form("form", f"{ns.MUC}#roomconfig", title), xmlns=ns.MUC_OWNER)


@on_iq("set", ns.MUC_OWNER, "query", At.ROOM)
def submit(domain: Domain, request: IqRequest) -> None:
    room = _own_room(domain, request)
    if (order := request.query.find(ns.tag(ns.MUC_OWNER, "destroy"))) is not None:
        destroy(
            domain, room, "" if domain.contacts.is_muted(room.owner) else muc_user.reason(order)
        )
        return
    fields = forms.values(request.query)
    # Other unknown fields do no harm. To ignore these would let someone think the room private.
    if any(fields.get(name, "") not in allowed for name, allowed in _OPENNESS.items()):
        raise Refusal("not-acceptable", "Every room is listed, open to all, and shows addresses.")
    if fields.get(_TITLE, room.title) != room.title:
        domain.contacts.check_not_muted(room.owner)
        check_name(fields[_TITLE])
        room.title = fields[_TITLE]
        domain.rooms.save(room)
        told = element("x", muc_user.status(muc_user.ROOM_HAS_CHANGED), xmlns=ns.MUC_USER)
        recipients = (occupant.resource for occupant in room.occupants.values())
        domain.send_all(recipients, Stanza("message", "groupchat", payload=told), room.address)


def destroy(domain: Domain, room: Room, reason: str = "") -> None:
    told = element("item", affiliation="none", role="none")
    told += element("destroy", reason) + muc_user.status(muc_user.IT_IS_YOU)
    for occupant in list(room.occupants.values()):
        domain.rooms.remove_occupant(room, occupant)
        occupant_presence.send(
            domain, room, [occupant], occupant.nick, Stanza("presence", "unavailable"), told
        )
    domain.rooms.delete(room)
    domain.context.publish(RoomDestroyed(room.address, room.owner))


def _own_room(domain: Domain, request: IqRequest) -> Room:
    room = visibility.get_room(domain, request.sender, request.to.bare)
    room.check_owner(request.sender.bare)
    return room
