"""Who may reach and see whom. Services ask these rules through `context.accounts`."""

from enum import Enum, auto

from proto.errors import Refusal
from proto.messages.account_feed import Account
from proto.messages.callers import Role
from proto.text import names

Person = Account | str
"""Someone with no account is a name: a guest's, or an empty one for an anonymous visitor."""


class Barrier(Enum):
    """In order of precedence. `MUTED` is last, so presence, which a mute spares, may ignore it."""

    SUPERVISED = auto()
    BLOCKING = auto()
    """The sender has blocked the recipient."""
    BLOCKED = auto()
    """The recipient has blocked the sender."""
    MUTED = auto()

    def refusal(self) -> Refusal:
        """The sender learns only of what is on the sender's own side."""
        if self is Barrier.MUTED:
            return Refusal("muted", "An organiser has muted you for a while.")
        if self is Barrier.BLOCKING:
            return Refusal("blocked", "You have blocked this player.")
        return Refusal("forbidden", "You may not do that.")


def barrier(sender: Person, recipient: Person, domain: str, now: float) -> Barrier | None:
    """What stops a message or an invitation between two users of the server at `domain`."""
    if _key(sender) == _key(recipient):
        return None
    if not (may_see(sender, recipient) and may_see(recipient, sender)):
        return Barrier.SUPERVISED
    if _blocks(sender, recipient, domain):
        return Barrier.BLOCKING
    if _blocks(recipient, sender, domain):
        return Barrier.BLOCKED
    if is_muted(sender, now) and not _is_organiser(recipient):
        return Barrier.MUTED
    return None


def may_see(viewer: Person, subject: Person) -> bool:
    """Whether the subject and the subject's games appear in the viewer's lists."""
    if isinstance(subject, str) or not subject.is_supervised:
        return True
    if isinstance(viewer, str):
        return False
    return (
        viewer.id == subject.id
        or _is_organiser(viewer)
        or not set(viewer.groups).isdisjoint(subject.groups)
    )


def is_muted(person: Person, now: float) -> bool:
    return isinstance(person, Account) and now < person.muted_until


def blocks_address(account: Account, full: str, domain: str) -> bool:
    """Whether the list covers a Jabber address in its normal form (XEP-0191, "JID Matching")."""
    bare, _, resource = full.partition("/")
    local, _, host = bare.rpartition("@")
    if host == domain and local in account.blocked_names:
        return True
    return not {full, bare, f"{host}/{resource}", host}.isdisjoint(account.blocked_addresses)


def _blocks(owner: Person, other: Person, domain: str) -> bool:
    return isinstance(owner, Account) and (
        _key(other) in owner.blocked_names or domain in owner.blocked_addresses
    )


def _is_organiser(person: Person) -> bool:
    return isinstance(person, Account) and person.role >= Role.ORGANISER


def _key(person: Person) -> str:
    return names.key(person if isinstance(person, str) else person.name)
