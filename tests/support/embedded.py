"""One service on its real worker and store, in this process, with time under the test's control."""

from dataclasses import replace
from random import Random

from proto import settings
from proto.messages.accounts import SHARD, CheckName, Login, Register
from proto.messages.public import view
from services.accounts.service import plan as accounts_plan
from services.runtime.embedded import Embedded
from services.runtime.main import resources
from tests.support import databases
from tests.support.programs import environment

PASSWORD = "tajne hasło"


def embedded(plan, folder, seed=0, accounts=(), **variables):
    """`plan` is a service's `plan` function. The result's `events` collects what it publishes.

    A service that follows accounts gets that service beside it, as `accounts`, with these names,
    unless they are None.
    """
    variables = databases.settings_for(folder) | variables
    configured = settings.load(environment(data=folder, **variables))
    planned = plan(configured)
    events = []
    shared = replace(resources(configured, planned.name), random=Random(seed))
    service = Embedded(planned, shared, events.append)
    service.events, service.db = events, shared.db
    if planned.follows_accounts and accounts is not None:
        service.accounts = embedded(accounts_plan, folder)
        for name in accounts:
            if service.accounts.ask(SHARD, CheckName(name)).state == "free":
                service.accounts.ask(SHARD, Register(name, PASSWORD))
        service.connect(service.accounts)
    return service


def caller(accounts, name):
    """Who asks, once that account has logged in."""
    return accounts.ask(SHARD, Login(name, PASSWORD)).caller()


def register(accounts, name):
    """Returns the new account's id."""
    accounts.ask(SHARD, Register(name, PASSWORD))
    return caller(accounts, name).account


def order(accounts, request, by=None):
    return accounts.ask(SHARD, request, by and caller(accounts, by))


def exported(service, kind, who):
    """A service's whole part in the download of one's own data, by section."""
    part, after = {}, ""
    while True:
        page = service.ask(kind.shard, kind(after), who)
        part.setdefault(page.section, []).extend(view(page.entries))
        if not (after := page.next):
            return part
