"""Which players and games a viewer is shown. Only supervised accounts are ever hidden."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from proto.messages.account_feed import Account
from proto.messages.callers import Caller, Role
from proto.text import names
from services.chess.rules.game import Pairing
from services.runtime import contact
from services.runtime.directory import Directory


class Sight(NamedTuple):
    """It never changes, so a query on another thread may use it."""

    viewer: contact.Person
    supervised: Mapping[str, Account]
    """By `names.key`."""

    def shows(self, name: str) -> bool:
        account = self.supervised.get(names.key(name)) if self.supervised else None
        return account is None or contact.may_see(self.viewer, account)

    def hidden_among(self, keys: Container[str]) -> set[str]:
        return {
            key
            for key, account in self.supervised.items()
            if key in keys and not contact.may_see(self.viewer, account)
        }

    def shows_game(self, pairing: Pairing) -> bool:
        """A player keeps a game whose opponent has since been hidden."""
        players = pairing.white, pairing.black
        own = self.viewer if isinstance(self.viewer, str) else self.viewer.name
        return own in players or all(map(self.shows, players))


EVERYTHING = Sight("", {})


class Visibility:
    def __init__(self, accounts: Directory) -> None:
        self._accounts = accounts
        self._supervised: dict[str, Account] | None = None
        """Read when it is first needed, and then replaced at each change."""

    def of(self, name: str) -> Sight:
        if self._supervised is None:
            found = {key: self._accounts.find(key) for key in self._accounts.hidden_from("")}
            self._supervised = {key: account for key, account in found.items() if account}
        return Sight(self._accounts.person(name), self._supervised)

    def of_caller(self, caller: Caller) -> Sight:
        """It may wait for the feed, so that a name's new owner is not taken for the last one."""
        if caller.role == Role.SERVER:
            return EVERYTHING
        is_gone = caller.account and not self._accounts.look_up_id(caller.account)
        return self.of("" if is_gone else caller.name)

    def account_changed(self, account: Account) -> None:
        key = names.key(account.name)
        if self._supervised is not None and (account.is_supervised or key in self._supervised):
            self._supervised = {**self._supervised, key: account}
            if account.is_deleted or not account.is_supervised:
                del self._supervised[key]
