"""Entering a room, changing one's nick or status there, and leaving (XEP-0045, 7)."""

from dataclasses import replace

from proto.errors import Refusal
from proto.messages.chat import RoomCreated, Stanza
from proto.text import jid, names
from proto.text.jid import Jid
from proto.wire.xmpp import ns, trees
from proto.wire.xmpp.markup import element
from services.chat.domain import Domain
from services.chat.muc import history, muc_user, occupant_presence, room_messages, visibility
from services.chat.rules import limits
from services.chat.rules.resource import Resource
from services.chat.rules.room import Occupant, Room, check_name, nick_key
from services.runtime.contact import Barrier


def route(domain: Domain, sender: Resource, to: Jid, presence: Stanza) -> None:
    room = visibility.find_room(domain, sender, to.bare)
    occupant = room.occupants.get(sender.conn) if room else None
    if presence.type == "unavailable" and room and occupant:
        leave(domain, room, occupant, presence)
    if presence.type:
        return
    nick = to.resource
    if not (to.local and nick.strip()):
        raise Refusal(
            "jid-malformed", "Enter a room as room@{domain}/nick.", domain=domain.rooms_name
        )
    check_name(nick)
    if domain.contacts.is_muted(sender.bare):  # a nick is words too
        if occupant and nick != occupant.nick and ns.MUC_JOIN not in presence.tags:
            raise Barrier.MUTED.refusal()
        if occupant or nick_key(nick) != nick_key(sender.name):
            nick = occupant.nick if occupant else sender.name
            to = jid.parse(f"{to.bare}/{nick}")
    _check_not_reserved(domain, sender, nick)
    if room and not (occupant and occupant.nick == nick):
        room.check_nick(sender.bare, nick)
    if ns.MUC_JOIN in presence.tags:
        _enter(domain, sender, to, room, presence)
    elif room and occupant:
        _update(domain, room, occupant, nick, presence)
    else:
        _report_not_joined(domain, sender, to)


def leave(domain: Domain, room: Room, occupant: Occupant, presence: Stanza) -> None:
    domain.rooms.remove_occupant(room, occupant)
    occupant.role, occupant.presence = "none", _shown(presence)
    occupant_presence.broadcast_departure(domain, room, occupant, muc_user.item(room, occupant))


def expel(domain: Domain, room: Room, occupant: Occupant, details: str = "") -> None:
    domain.rooms.remove_occupant(room, occupant)
    occupant.role, occupant.presence = "none", Stanza("presence")
    told = muc_user.item(room, occupant, details) + muc_user.status(muc_user.KICKED)
    occupant_presence.broadcast_departure(domain, room, occupant, told)


def _check_not_reserved(domain: Domain, sender: Resource, nick: str) -> None:
    name, _, host = nick_key(nick).partition("@")
    holder = domain.context.accounts.find(name) if host in ("", domain.name) else None
    if holder and names.key(holder.name) != names.key(sender.name):
        raise Refusal("conflict", "That nick is the name of someone else's account.")


def _update(domain: Domain, room: Room, occupant: Occupant, nick: str, presence: Stanza) -> None:
    sharers = room.with_nick(occupant.nick) if nick != occupant.nick else []
    sharer = next((other for other in reversed(sharers) if other is not occupant), None)
    _rename(domain, room, occupant, nick)
    occupant.presence = _shown(presence)
    domain.rooms.save_occupant(room, occupant)
    occupant_presence.broadcast(
        domain, room, occupant, only_own=_status_if_normalized(presence, nick)
    )
    if sharer:  # the client has been told that its old nick is gone, but another still has it
        item = muc_user.item(room, sharer)
        occupant_presence.send(domain, room, [occupant], sharer.nick, sharer.presence, item)


def _rename(domain: Domain, room: Room, occupant: Occupant, nick: str) -> None:
    if nick != occupant.nick:
        before = replace(occupant, presence=Stanza("presence"))
        occupant.nick = nick
        change = muc_user.item(room, before, nick=nick) + muc_user.status(muc_user.NEW_NICK)
        occupant_presence.broadcast_departure(domain, room, before, change)


def _report_not_joined(domain: Domain, sender: Resource, to: Jid) -> None:
    """A status from a client that only thinks itself in the room is no request to enter."""
    out = element("item", affiliation="none", role="none")
    out += muc_user.status(muc_user.IT_IS_YOU, muc_user.KICKED, muc_user.TECHNICAL_REASON)
    told = element("x", out, xmlns=ns.MUC_USER)
    domain.send(sender, Stanza("presence", "unavailable"), to.full, told)


def _status_if_normalized(presence: Stanza, nick: str) -> str:
    is_as_written = presence.to.partition("/")[2] == nick
    return "" if is_as_written else muc_user.status(muc_user.NICK_WAS_NORMALIZED)


def _enter(domain: Domain, sender: Resource, to: Jid, room: Room | None, presence: Stanza) -> None:
    """A client that enters again has lost track of the room, and gets it all once more."""
    wanted = history.wanted(presence, domain.context.wall)
    others = [joined for joined in domain.rooms.joined_by(sender) if joined is not room]
    if len(others) >= limits.JOINED_ROOMS:
        raise Refusal(
            "policy-violation", "A client can be in {most} rooms.", most=limits.JOINED_ROOMS
        )
    nick = to.resource
    codes = muc_user.status(muc_user.ADDRESSES_ARE_SHOWN, muc_user.ROOM_IS_LOGGED)
    codes += _status_if_normalized(presence, nick)
    if room is None:
        room = _create(domain, sender.bare, to)
        codes += muc_user.status(muc_user.ROOM_IS_NEW)
    shown = _shown(presence)
    is_repeat = _is_repeat(room, sender, nick, shown)
    if earlier := room.occupants.get(sender.conn):
        _rename(domain, room, earlier, nick)
    occupant = Occupant(sender, nick, room.first_role(sender.bare, nick), shown)
    occupant_presence.list_others(domain, room, occupant)
    if is_repeat:
        occupant_presence.send_own(domain, room, occupant, muc_user.item(room, occupant), codes)
    else:
        domain.rooms.save_occupant(room, occupant)
        occupant_presence.broadcast(domain, room, occupant, only_own=codes)
    history.send(domain, room, sender, wanted)
    room_messages.send_subject(domain, room, sender)


def _is_repeat(room: Room, sender: Resource, nick: str, presence: Stanza) -> bool:
    """Whether the others already see just this under that nick."""
    match room.with_nick(nick):
        case [only] if only.resource is sender:
            seen = only.presence
            return (seen.payload, seen.attributes) == (presence.payload, presence.attributes)
    return False


def _create(domain: Domain, owner: str, to: Jid) -> Room:
    """The room is open at once, since few clients ever configure one."""
    check_name(to.local)
    domain.contacts.check_not_muted(owner)
    if domain.rooms.find(to.bare):  # supervision hides it from this account
        raise Refusal("not-allowed", "That name is not free for a room. Choose another.")
    if len(domain.rooms.owned_by(owner)) >= limits.OWNED_ROOMS:
        raise Refusal(
            "not-allowed",
            "An account can own {most} rooms. Destroy one first.",
            most=limits.OWNED_ROOMS,
        )
    room = Room(to.bare, owner, domain.next_id())
    domain.rooms.save(room)
    domain.context.publish(RoomCreated(room.address, owner))
    return room


def _shown(presence: Stanza) -> Stanza:
    """Without what is meant for the room, or could pass for the room's own words."""
    return trees.without(presence, frozenset({ns.MUC_JOIN, ns.MUC_USER_X}))
