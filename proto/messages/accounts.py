"""Requests to the accounts service.

Refusals: `bad-name`, `bad-password`, `name-taken`, `bad-login`, `banned`, `unknown-player`,
and `unavailable` (see `AdoptGuestSecret`).
"""

from dataclasses import field

from proto.messages.base import Event, Message, Order, Query, message
from proto.messages.callers import Caller, Role
from proto.messages.delivery import Done
from proto.messages.public import public

SHARD = "accounts"
GUEST_MARK = "~"
"""In every guest's name and token, and in no account's."""


@message("accounts.Admitted")
class Admitted(Message):
    name: str
    """As it was registered, whatever case was typed."""
    login: int
    """Higher for each later login of an account; 0 for a guest."""
    token: str = field(repr=False)
    account: int = 0
    """The permanent id, which no other account ever gets; 0 for a guest."""
    is_guest: bool = False
    revision: int = 0
    """The feed's last revision at this login. A later `Account.revoked` ends the login."""

    def caller(self, address: str = "") -> Caller:
        role = Role.GUEST if self.is_guest else Role.ACCOUNT
        return Caller(role, self.name, self.account, address)


@message("accounts.Register")
class Register(Order[Done]):
    name: str
    password: str = field(repr=False)


@message("accounts.Login")
class Login(Order[Admitted]):
    once = False  # a repeat only skips a login number, and the token must not be stored
    name: str
    password: str = field(repr=False)


@message("accounts.Resume")
class Resume(Order[Admitted]):
    once = False
    token: str = field(repr=False)


@message("accounts.Identify")
class Identify(Query[Caller]):
    """Checks an account's or a guest's token, without logging in."""

    token: str = field(repr=False)


@message("accounts.NewGuest")
class NewGuest(Query[Admitted]):
    name: str
    """The guest is called this, then `GUEST_MARK` and a random suffix."""


@message("accounts.ResumeGuest")
class ResumeGuest(Query[Admitted]):
    token: str = field(repr=False)


@message("accounts.AdoptGuestSecret")
class AdoptGuestSecret(Message):
    """Hands over the key with which chess signed guests' tokens in release 0.1.

    Chess posts it to `SHARD` when its shard loads and finds a row in its table `guest_issuer`:
    `secret` is that row's bytes, unchanged, and the row is deleted in the same step. A repeat is
    harmless. Until it arrives, an upgraded server answers a guest's token that it cannot verify
    with `unavailable`, and not with `bad-login`. A new server expects none.
    """

    secret: bytes = field(repr=False)


@message("accounts.ScramChallenge")
class ScramChallenge(Message):
    nonce: str
    server_first: str


@message("accounts.ScramStart")
class ScramStart(Query[ScramChallenge]):
    client_first: str


@message("accounts.ScramAccepted")
class ScramAccepted(Message):
    admitted: Admitted
    server_final: str


@message("accounts.ScramFinish")
class ScramFinish(Order[ScramAccepted]):
    """Repeats the start, because accounts keeps no exchange in memory."""

    once = False
    client_first: str
    nonce: str
    client_final: str = field(repr=False)


@message("accounts.Standing")
class Standing(Message):
    state: str
    """`free`, `account`, `reserved` or `invalid`."""


@message("accounts.CheckName")
class CheckName(Query[Standing]):
    name: str


@message("accounts.Reserve")
class Reserve(Message):
    """Posted by a shard that wants these names for itself. An existing account keeps its name."""

    names: tuple[str, ...]


@message("accounts.SetPassword")
class SetPassword(Order[Done]):
    """From the administrator. It revokes the account's tokens and ends its logins."""

    name: str
    password: str = field(repr=False)


@message("accounts.SetBan")
class SetBan(Order[Done]):
    """From the administrator. A ban revokes the account's tokens and ends its logins."""

    name: str
    is_banned: bool


@message("accounts.Listed")
class Listed(Message):
    name: str
    created: float
    is_banned: bool


@message("accounts.AccountsPage")
class AccountsPage(Message):
    accounts: tuple[Listed, ...]
    """Empty after the last."""


@message("accounts.ListAccounts")
class ListAccounts(Query[AccountsPage]):
    after: str = ""


@public("name")
@message("accounts.Account")
class Account(Message):
    """An item of the feed of changes: all that other processes know of one account."""

    id: int
    name: str
    revision: int
    """Its place in the feed. Each change gives it a new one, above those of all accounts."""
    revoked: int = 0
    """The revision of its last ban or change of password."""
    is_banned: bool = False
    is_deleted: bool = False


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


@public("name")
@message("accounts.PasswordChanged")
class PasswordChanged(Event):
    topic = "account.password"
    name: str


@public("name banned")
@message("accounts.BanChanged")
class BanChanged(Event):
    topic = "account.ban"
    name: str
    banned: bool


@public("name")
@message("accounts.Registered")
class Registered(Event):
    topic = "account.registered"
    name: str
