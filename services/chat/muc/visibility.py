"""What supervision hides in rooms. docs/safety.md has the rule.

A room exists only for those who may meet its owner. Inside it, an occupant and that occupant's
words exist only for those who may meet the occupant.
"""

from collections.abc import Iterable
from dataclasses import replace

from proto.errors import Refusal
from proto.messages.delivery import Conn
from services.chat.domain import Domain
from services.chat.rules import limits, pages
from services.chat.rules.envelopes import MessageEnvelope, author_of
from services.chat.rules.resource import Resource
from services.chat.rules.room import Occupant, Room
from services.chat.storage.archive import Search

_MOST_READS = 4
"""Of the archive, for one page. A reader from whom most of it is hidden gets shorter pages."""


def find_room(domain: Domain, viewer: Resource, address: str) -> Room | None:
    room = domain.rooms.find(address)
    if room and (
        viewer.conn in room.occupants or domain.contacts.may_meet(viewer.bare, room.owner)
    ):
        return room
    return None


def get_room(domain: Domain, viewer: Resource, address: str) -> Room:
    if room := find_room(domain, viewer, address):
        return room
    raise Refusal("item-not-found", "There is no room {address}.", address=address)


def _is_divided(domain: Domain, room: Room) -> bool:
    if room.is_divided is None:
        accounts = (domain.contacts.account(each.resource.bare) for each in room.occupants.values())
        room.is_divided = any(a and (a.is_supervised or a.blocked_addresses) for a in accounts)
    return room.is_divided


def met_by(domain: Domain, room: Room, bare: str, among: Iterable[Occupant]) -> Iterable[Occupant]:
    """Those of these occupants who see this account, and whom it sees."""
    account = domain.contacts.account(bare)
    if not (_is_divided(domain, room) or (account and account.is_supervised)):
        return among
    return [each for each in among if domain.contacts.may_meet(bare, each.resource.bare)]


def occupants(domain: Domain, room: Room, viewer: Resource) -> list[Occupant]:
    """One for each nick."""
    return list(met_by(domain, room, viewer.bare, room.one_per_nick()))


def with_nick(domain: Domain, room: Room, viewer: Resource, nick: str) -> list[Occupant]:
    if found := list(met_by(domain, room, viewer.bare, room.with_nick(nick))):
        return found
    raise Refusal("item-not-found", "Nobody in the room has that nick.")


def listeners(domain: Domain, room: Room, speaker: Occupant) -> Iterable[Conn]:
    if not _is_divided(domain, room):
        return room.occupants
    author, nick = speaker.resource.bare, f"{room.address}/{speaker.nick}"
    return [
        conn
        for conn, each in room.occupants.items()
        if _hears(domain, each.resource.bare, author, nick)
    ]


def _hears(domain: Domain, listener: str, author: str, nick_address: str) -> bool:
    contacts = domain.contacts
    return listener == author or (
        contacts.may_meet(listener, author) and not contacts.blocks(listener, nick_address)
    )


def subject(domain: Domain, room: Room, viewer: str) -> tuple[str, str]:
    """Its text, and the nick of whoever set it."""
    is_shown = domain.contacts.may_meet(viewer, room.subject_author or room.owner)
    return (room.subject, room.subject_by) if is_shown else ("", "")


def page(domain: Domain, viewer: Resource, search: Search) -> pages.ArchivePage:
    """Searches a room's archive."""

    def is_shown(envelope: MessageEnvelope) -> bool:
        author = author_of(envelope, domain.name)
        is_erased = domain.erasures.covers(author, envelope.id)
        return not is_erased and _hears(domain, viewer.bare, author, envelope.full_sender)

    most = search.most
    shown: list[MessageEnvelope] = []  # in the order of the search
    for _ in range(_MOST_READS):
        read, is_complete = domain.archive.page(search)
        if search.is_from_end:
            read.reverse()
        kept = list(filter(is_shown, read))
        shown += kept
        if is_complete or len(kept) == len(read) or len(shown) >= most:
            break
        search = replace(search, most=limits.PAGE_MESSAGES)
        if search.is_from_end:
            search.before = read[-1].id
        else:
            search.after = read[-1].id
    count = pages.fitting(len(each.stanza.payload.encode()) for each in shown[:most])
    reached = read[-1].id if read and not shown and not is_complete else 0
    return pages.ArchivePage(sorted(shown[:count]), is_complete and count == len(shown), reached)
