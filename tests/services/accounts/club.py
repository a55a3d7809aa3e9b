"""The accounts service with an organiser, `Trener`, and two players."""

import pytest

from proto.errors import Refusal
from proto.messages.account_feed import ReadChanges
from proto.messages.accounts import SHARD, Login, NewGuest, Register
from proto.messages.callers import Caller, Role
from proto.messages.organisers import ListAccounts, ReadLog, SetRole
from services.accounts.service import plan
from tests.support.embedded import PASSWORD, embedded

ANYONE = Caller(Role.ANYONE)


class Club:
    def __init__(self, folder, **settings):
        self.start(folder, **settings)
        self.trener, self.ala, self.ola = map(self.add, ("Trener", "Ala", "Ola"))
        self.ask(SetRole("trener", "organiser"))

    def start(self, folder, **settings):
        self.service = embedded(plan, folder, **settings)

    def ask(self, request, caller=None):
        """As the shell, unless a caller is given."""
        return self.service.ask(SHARD, request, caller)

    def order(self, request):
        return self.ask(request, self.trener)

    def refusal(self, request, caller=None):
        with pytest.raises(Refusal) as raised:
            self.ask(request, caller)
        return raised.value

    def add(self, name):
        self.ask(Register(name, PASSWORD))
        return self.ask(Login(name, PASSWORD)).caller("192.0.2.1")

    def guest(self):
        return self.ask(NewGuest("Zosia"))

    def feed(self):
        accounts = []
        while True:
            page = self.ask(ReadChanges(accounts[-1].revision if accounts else 0))
            accounts += page.accounts
            if page.is_last:
                return accounts

    def fed(self, name):
        return [each for each in self.feed() if each.name == name][-1]

    def listed(self, group=""):
        return {each.name: each for each in self.ask(ListAccounts(group=group)).accounts}

    def log(self):
        entries = reversed(self.ask(ReadLog()).entries)
        return [(each.actor, each.action, each.subject, each.detail) for each in entries]
