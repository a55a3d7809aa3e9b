"""The changes that several requests make. Each keeps the tables, the feed and the events in step.

They refuse nothing, so a handler checks first, and calls `Feed.notify` after its last change.
"""

from proto.messages.accounts import Registered
from proto.messages.organisers import BanChanged, BanEnds, Deleted, PasswordChanged
from proto.text import names
from services.accounts.rules.passwords import Verifier
from services.accounts.storage import Storage
from services.accounts.storage.accounts import StoredAccount
from services.accounts.storage.codes import Terms
from services.runtime.context import Context


class AccountChanges:
    def __init__(self, context: Context, storage: Storage) -> None:
        self._context, self._storage = context, storage

    def revise(self, account: int, *, revokes: bool = False, **columns: float) -> None:
        self._storage.feed.revise(account, self._context.wall, revokes=revokes, **columns)

    def add(
        self, name: str, verifier: Verifier, terms: Terms, guest: str = "", imported: bool = False
    ) -> int:
        storage, now = self._storage, self._context.wall
        account = storage.issuer.next_id(now)
        if guest:  # registering is no way off a block list
            self._replace_in_blocks(names.key(guest), names.key(name))
        storage.accounts.add(account, name, verifier, now, imported)
        storage.feed.add(account, name, now, terms.is_supervised, guest)
        if terms.group:
            storage.groups.join(account, terms.group)
        self._context.publish(Registered(name))
        return account

    def ensure_group(self, name: str) -> int:
        if not (group := self._storage.groups.find(name)):
            group = self._storage.issuer.next_id(self._context.wall)
            self._storage.groups.save(group, name)
        return group

    def set_password(self, account: StoredAccount, verifier: Verifier) -> None:
        self._storage.accounts.set_verifier(account.id, verifier)
        self.revise(account.id, revokes=True)
        self._context.publish(PasswordChanged(account.name))

    def set_ban(self, account: StoredAccount, is_banned: bool, until: float = 0.0) -> None:
        self._storage.accounts.set_ban(account.id, is_banned)
        self.revise(account.id, revokes=is_banned, banned=is_banned, banned_until=until)
        if until:
            self._context.set_alarm(f"ban {account.id}", until, BanEnds(account.id))
        else:
            self._context.cancel_alarm(f"ban {account.id}")
        self._context.publish(BanChanged(account.name, is_banned))

    def delete(self, account: StoredAccount) -> None:
        """Its row in the feed stays, and tells the other services."""
        storage = self._storage
        storage.accounts.delete(account.key)
        for group in storage.groups.of(account.id):
            storage.groups.leave(account.id, group)
        storage.blocks.save(account.id, set())
        storage.reports.forget_reporter(account.name)
        self.revise(account.id, revokes=True, deleted=True, banned=False, organiser=False)
        self._replace_in_blocks(account.key, None)
        self._context.publish(Deleted(account.name))

    def _replace_in_blocks(self, old: str, new: str | None) -> None:
        for owner in self._storage.blocks.replace_name(old, new):
            self.revise(owner)
