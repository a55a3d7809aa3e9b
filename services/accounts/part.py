"""What each group of handlers works with, and the checks of who may do what."""

from proto.errors import Refusal
from proto.messages.callers import Caller, Role
from proto.messages.delivery import Done
from proto.messages.organisers import Acted
from services.accounts.changes import AccountChanges
from services.accounts.feed import Feed
from services.accounts.storage import Storage
from services.accounts.storage.accounts import StoredAccount
from services.runtime.context import Context


class Part:
    def __init__(self, context: Context, storage: Storage, feed: Feed) -> None:
        self.context, self.storage, self.feed = context, storage, feed
        self.changes = AccountChanges(context, storage)

    def own(self, account: int) -> StoredAccount:
        """The caller's account as it is now, which may not be as it was at the login."""
        found = self.storage.accounts.by_id(account)
        if found is None or found.is_banned:
            raise _forbidden()
        return found

    def require_organiser(self, caller: Caller) -> None:
        """The role that the caller brings is not believed."""
        if caller.role < Role.SERVER and not self.own(caller.account).is_organiser:
            raise _forbidden()

    def require_power_over(self, caller: Caller, subject: StoredAccount | None) -> None:
        if subject and subject.is_organiser and caller.role < Role.SERVER:
            raise Refusal(
                "forbidden",
                "{name} is an organiser, and only the administrator may do that.",
                name=subject.name,
            )

    def subject(self, caller: Caller, name: str) -> StoredAccount:
        """The account that an organiser wants to act on."""
        self.require_organiser(caller)
        account = self.storage.accounts.existing(name)
        self.require_power_over(caller, account)
        return account

    def record(self, caller: Caller, action: str, subject: str = "", detail: str = "") -> Done:
        """Ends an organiser's action: logs it, and feeds what it changed."""
        self.storage.log.add(self.context.wall, caller.name, action, subject, detail)
        self.context.publish(Acted(caller.name, action, subject))
        self.feed.notify()
        return Done()


def _forbidden() -> Refusal:
    return Refusal("forbidden", "You may not do that.")
