"""The feed of account changes: all that other processes know of accounts. It has no real names."""

from proto.errors import Refusal
from proto.messages.base import Message, Query, message
from proto.messages.callers import Role
from proto.messages.public import public

DELETED = Refusal("kicked", "This account has been deleted.")
"""Ends the connections of one that `is_deleted`, whichever process hears of it first."""


@public("name")
@message("accounts.Account")
class Account(Message):
    """The latest state of one account. `services.runtime.contact` has the rules that read it."""

    id: int
    name: str
    revision: int
    """Its place in the feed. Each change gives it a new one, above those of all accounts."""
    revoked: int = 0
    """The revision of its last ban, change of password or deletion."""
    is_banned: bool = False
    is_deleted: bool = False
    """This is its last state, and comes before the first of a later owner of the name."""
    role: int = Role.ACCOUNT
    groups: tuple[int, ...] = ()
    """Their ids."""
    is_supervised: bool = False
    muted_until: float = 0.0
    """Unix time. No change is fed when it passes."""
    banned_until: float = 0.0
    """When `is_banned` will be lifted; 0 if only by hand."""
    blocked_names: tuple[str, ...] = ()
    """Accounts and guests of this server, each as its `names.key`."""
    blocked_addresses: tuple[str, ...] = ()
    """Any other Jabber addresses and domains, in their normal form."""
    former_guest: str = ""
    """The guest who registered as this account, and whose games and seats are now its own."""


@message("accounts.Changes")
class Changes(Message):
    """A page of the feed: the latest state of each account that changed `after` a revision."""

    after: int
    accounts: tuple[Account, ...]
    """In order of revision."""
    is_last: bool
    probe: int = 0
    """That of the `Follow` which this answers."""


@message("accounts.Follow")
class Follow(Message):
    """Posted by a shard that has read the feed up to a revision. The runtime does this.

    One page of `Changes` is posted back, as soon as there is a change. The shard then asks again,
    so at most a page waits for one that is switched off.
    """

    after: int
    probe: int = 0
    """Unless it is 0, a page comes at once. If that is empty, the request stays open."""


@message("accounts.ReadChanges")
class ReadChanges(Query[Changes]):
    """The same feed for a gateway, which has no store and takes no posts."""

    after: int
