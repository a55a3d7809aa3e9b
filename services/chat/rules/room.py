"""A room: open to every account, showing real addresses, and kept until its owner destroys it."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from proto.errors import Refusal
from proto.messages.chat import Stanza
from proto.messages.delivery import Conn
from services.chat.rules import limits
from services.chat.rules.resource import Resource

ROLES = ("moderator", "participant", "visitor", "none")


class Listing(NamedTuple):
    """An occupant's presence as an entry to the room shows it: the tails of a `Broadcast`."""

    full: bytes
    brief: bytes
    """Without what the occupant's client added."""
    added_bytes: int


@dataclass(slots=True)
class Occupant:
    resource: Resource
    nick: str
    role: str
    presence: Stanza
    listing: Listing | None = None
    """Rendered once for all who enter. Saving the occupant discards it."""


@dataclass(slots=True)
class Room:
    address: str
    owner: str
    since: int
    """The archive before this id belongs to an earlier room of the same name."""
    title: str = ""
    subject: str = ""
    subject_by: str = ""
    subject_author: str = ""
    """The account behind `subject_by`."""
    occupants: dict[Conn, Occupant] = field(default_factory=dict)
    """One account's resources may share a nick."""
    is_divided: bool | None = None
    """Whether some occupants may not hear others. None until `muc/visibility.py` works it out."""

    @property
    def name(self) -> str:
        return self.title or self.address.partition("@")[0]

    def one_per_nick(self) -> list[Occupant]:
        """One occupant for each nick."""
        return list({occupant.nick: occupant for occupant in self.occupants.values()}.values())

    def with_nick(self, nick: str) -> list[Occupant]:
        return [occupant for occupant in self.occupants.values() if occupant.nick == nick]

    def affiliation(self, account: str) -> str:
        return "owner" if account == self.owner else "none"

    def first_role(self, account: str, nick: str) -> str:
        if sharers := self.with_nick(nick):
            return sharers[0].role
        return "moderator" if account == self.owner else "participant"

    def occupant(self, resource: Resource) -> Occupant:
        if found := self.occupants.get(resource.conn):
            return found
        raise Refusal("not-acceptable", "You are not in this room.")

    def moderator(self, resource: Resource) -> Occupant:
        found = self.occupants.get(resource.conn)
        if not found or found.role != "moderator":
            raise Refusal("forbidden", "Only a moderator of the room may do that.")
        return found

    def check_owner(self, account: str) -> None:
        if account != self.owner:
            raise Refusal("forbidden", "Only the owner of the room may do that.")

    def check_nick(self, account: str, nick: str) -> None:
        wanted = nick_key(nick)
        for other in self.occupants.values():
            if other.resource.bare != account and nick_key(other.nick) == wanted:
                raise Refusal("conflict", "Someone in the room has that nick.")

    def check_role_change(self, by: Occupant, target: Occupant, role: str) -> None:
        if target.resource.bare == self.owner:
            raise Refusal("not-allowed", "The owner of the room stays its moderator.")
        if "moderator" in (role, target.role):
            self.check_owner(by.resource.bare)


def nick_key(nick: str) -> str:
    """Equal for nicks that differ only in case, spacing or the width of letters (RFC 8266)."""
    return " ".join(unicodedata.normalize("NFKC", nick).lower().split())


def check_role(role: str) -> None:
    if role not in ROLES:
        raise Refusal("bad-request", "A role is one of: {roles}.", roles=", ".join(ROLES))


def check_name(name: str) -> None:
    if len(name) > limits.NAME_CHARACTERS:
        raise Refusal(
            "not-acceptable", "A name has at most {most} characters.", most=limits.NAME_CHARACTERS
        )
