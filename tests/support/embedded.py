"""One service on its real worker and store, in this process, with time under the test's control."""

from dataclasses import replace
from random import Random

from proto import settings
from proto.messages.accounts import SHARD, CheckName, Register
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
