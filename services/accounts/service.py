"""Makes and changes accounts. Logins, guests and the feed have handlers of their own."""

from pathlib import Path

from proto.errors import Refusal
from proto.messages.accounts import SHARD, CheckName, Register, Registered, Reserve, Standing
from proto.messages.base import Event
from proto.messages.callers import Caller, Role
from proto.messages.delivery import Done
from proto.messages.organisers import (
    AccountsPage,
    BanChanged,
    ListAccounts,
    PasswordChanged,
    SetBan,
    SetPassword,
)
from proto.settings import Settings
from proto.text import names
from services.accounts.address_bans import AddressBanStore
from services.accounts.feed import Feed
from services.accounts.guests import Guests
from services.accounts.logins import Logins
from services.accounts.rules import naming, passwords
from services.accounts.storage import Credentials, Storage
from services.runtime.context import Context
from services.runtime.handlers import on_post, on_request
from services.runtime.service import Plan, Service


class Accounts(Service):
    checks_before_changing = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._storage = Storage(context.db)
        self._feed = Feed(context, self._storage)
        guests = Guests(context, self._storage)
        for part in (self._feed, guests, Logins(context, self._storage, guests)):
            context.handlers.add(part)
        context.handlers.add(AddressBanStore(context))

    @on_request(CheckName, who=Role.ANYONE)
    def check_name(self, _: Caller, query: CheckName) -> Standing:
        return Standing(self._standing(query.name))

    @on_request(Register, who=Role.ANYONE)
    def register(self, _: Caller, order: Register) -> Done:
        name = names.tidy(order.name)
        naming.require_valid(name)
        if self._standing(name) != "free":
            raise Refusal("name-taken", "The name {name} is taken.", name=name)
        verifier = self.context.compute(passwords.verifier_of, order.password)
        self._storage.add(name, verifier, self.context.wall)
        return self._changed(Registered(name))

    @on_request(SetPassword)
    def set_password(self, _: Caller, order: SetPassword) -> Done:
        account = self._existing(order.name)
        verifier = self.context.compute(passwords.verifier_of, order.password)
        self._storage.set_verifier(account, verifier, self.context.wall)
        return self._changed(PasswordChanged(account.name))

    @on_request(SetBan)
    def set_ban(self, _: Caller, order: SetBan) -> Done:
        account = self._existing(order.name)
        self._storage.set_ban(account, order.is_banned, self.context.wall)
        return self._changed(BanChanged(account.name, order.is_banned))

    @on_request(ListAccounts)
    def list_accounts(self, _: Caller, query: ListAccounts) -> AccountsPage:
        return AccountsPage(self._storage.page(query.after))

    @on_post(Reserve)
    def reserve(self, _: str, post: Reserve) -> None:
        self._storage.reserve(post.names)

    def _changed(self, event: Event) -> Done:
        self._feed.notify()
        self.context.publish(event)
        return Done()

    def _existing(self, name: str) -> Credentials:
        if account := self._storage.find(name):
            return account
        raise Refusal("unknown-player", "No account is called {name}.", name=repr(name))

    def _standing(self, name: str) -> str:
        if not names.is_valid(name):
            return "invalid"
        if self._storage.find(name):
            return "account"
        return "reserved" if self._storage.is_reserved(name) else "free"


def plan(_: Settings) -> Plan:
    # A class logs in from one address, so logins have limits of their own in place of quotas.
    migrations = Path(__file__).with_name("migrations")
    return Plan(SHARD, migrations, [SHARD], Accounts, counts_storage=True, is_paced=False)
