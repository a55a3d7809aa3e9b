"""Registration and the three ways to log in: a password, a token, and SCRAM."""

import secrets
from pathlib import Path
from typing import Any

from proto.errors import Refusal
from proto.messages.accounts import (
    SHARD,
    AccountsPage,
    Admitted,
    BanChanged,
    CheckName,
    ListAccounts,
    LoggedIn,
    Login,
    PasswordChanged,
    Register,
    Registered,
    Reserve,
    Resume,
    ScramAccepted,
    ScramChallenge,
    ScramFinish,
    ScramStart,
    SetBan,
    SetPassword,
    Standing,
)
from proto.messages.base import Message, Order, Query
from proto.messages.delivery import Done
from proto.settings import Settings
from proto.text import names
from services.accounts.rules import passwords, tokens
from services.accounts.storage import Account, Storage
from services.runtime.context import Context
from services.runtime.service import Plan, Service, unexpected


class Accounts(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._storage = Storage(context.db)

    def query(self, query: Query[Any]) -> Message:
        match query:
            case CheckName(name):
                return Standing(self._standing(name))
            case ScramStart(client_first):
                nonce = secrets.token_hex(16)
                exchange = passwords.Exchange(client_first, nonce, self._verifier)
                return ScramChallenge(nonce, exchange.server_first)
            case ListAccounts(after):
                return AccountsPage(self._storage.page(after))
        raise unexpected(query)

    def order(self, order: Order[Any]) -> Message:
        match order:
            case Register(name, password):
                return self._register(names.tidy(name), password)
            case Login(name, password):
                is_right = self._verifier(name).accepts(password)
                return self._admit(self._storage.find(name) if is_right else None)
            case Resume(token):
                return self._resume(token)
            case ScramFinish(client_first, nonce, client_final):
                exchange = passwords.Exchange(client_first, nonce, self._verifier)
                server_final = exchange.finish(client_final)
                return ScramAccepted(self._admit(self._storage.find(exchange.name)), server_final)
            case SetPassword(name, password):
                account = self._existing(name)
                self._storage.set_verifier(account, passwords.verifier_of(password))
                self.context.publish(PasswordChanged(account.name))
                return Done()
            case SetBan(name, is_banned):
                account = self._existing(name)
                self._storage.set_ban(account, is_banned)
                self.context.publish(BanChanged(account.name, is_banned))
                return Done()
        raise unexpected(order)

    def posted(self, source: str, message: Message) -> None:
        if not isinstance(message, Reserve):
            raise unexpected(message)
        self._storage.reserve(message.names)

    def _existing(self, name: str) -> Account:
        if account := self._storage.find(name):
            return account
        raise Refusal("unknown-player", f"No account is called {name!r}.")

    def _standing(self, name: str) -> str:
        if not names.is_valid(name):
            return "invalid"
        if self._storage.find(name):
            return "account"
        return "reserved" if self._storage.is_reserved(name) else "free"

    def _register(self, name: str, password: str) -> Done:
        standing = self._standing(name)
        if standing == "invalid":
            raise Refusal(
                "bad-name",
                f"A name has {names.SHORTEST} to {names.LONGEST} letters, digits, _ or -.",
            )
        if standing != "free":
            raise Refusal("name-taken", f"The name {name} is taken.")
        self._storage.add(name, passwords.verifier_of(password), self.context.wall)
        self.context.publish(Registered(name))
        return Done()

    def _verifier(self, name: str) -> passwords.Verifier:
        account = self._storage.find(name)
        return (
            account.verifier if account else passwords.decoy(self._storage.secret, names.key(name))
        )

    def _resume(self, token: str) -> Admitted:
        account = self._storage.find(tokens.owner(token))
        secret, now = self._storage.secret, self.context.wall
        if not (account and tokens.is_valid(secret, token, account.generation, now)):
            raise Refusal(
                "bad-login", "The token is wrong or has expired. Log in with the password."
            )
        return self._admit(account)

    def _admit(self, account: Account | None) -> Admitted:
        if account is None:
            raise passwords.bad_login()
        if account.is_banned:
            raise Refusal("banned", "This account is banned.")
        self.context.publish(LoggedIn(account.name))
        token = tokens.issue(
            self._storage.secret, account.key, account.generation, self.context.wall
        )
        return Admitted(account.name, self._storage.next_login(), token)


def plan(_: Settings) -> Plan:
    return Plan(SHARD, Path(__file__).with_name("migrations"), [SHARD], Accounts)
