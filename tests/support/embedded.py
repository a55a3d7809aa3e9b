"""One service on its real worker and store, in this process, with time under the test's control."""

from dataclasses import replace
from random import Random

from proto import settings
from services.runtime.embedded import Embedded
from services.runtime.main import resources
from tests.support import databases
from tests.support.programs import environment


def embedded(plan, folder, seed=0, **variables):
    """`plan` is a service's `plan` function. The result's `events` collects what it publishes."""
    variables = databases.settings_for(folder) | variables
    configured = settings.load(environment(data=folder, **variables))
    planned = plan(configured)
    events = []
    shared = replace(resources(configured, planned.name), random=Random(seed))
    service = Embedded(planned, shared, events.append)
    service.events, service.db = events, shared.db
    return service
