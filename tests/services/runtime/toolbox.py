"""A service that uses each thing the runtime offers, on command."""

from dataclasses import replace
from random import Random

from proto import settings
from proto.errors import Refusal
from proto.messages.base import Message, Order, Query, message
from proto.messages.callers import Caller, Role
from proto.messages.delivery import Done
from proto.records import Record
from services.runtime.context import Resources
from services.runtime.embedded import Embedded
from services.runtime.handlers import on_alarm, on_message, on_post, on_request
from services.runtime.service import Service
from tests.simulation.game import PLAN, Hello
from tests.support import databases

A, B = "log/a", "log/b"
SCRIPTS = {}


@message("toolbox.Run")
class Run(Message):
    script: str


@message("toolbox.RunOrder")
class RunOrder(Order[Done]):
    script: str


@message("toolbox.RunQuery")
class RunQuery(Query[Done]):
    script: str


@message("toolbox.Said")
class Said(Message):
    value: object


class Mood(Record):
    form = "toolbox.Mood"
    word: str


def script(function):
    """Returns the name under which a message can ask the service to run `function(service)`."""
    SCRIPTS[function.__name__] = function
    return function.__name__


class Toolbox(Service):
    def __init__(self, context):
        super().__init__(context)
        self.count = len(self.written())

    def written(self):
        rows = self.context.db.rows(
            "SELECT author FROM log WHERE shard = ? ORDER BY place", (self.context.shard,)
        )
        return [text for (text,) in rows]

    def write(self, text):
        self.count += 1
        self.context.db.execute(
            "INSERT INTO log VALUES (?, ?, ?, 0, 0)", (self.context.shard, self.count, text)
        )

    def caller_of(self, conn):
        return Caller(Role.GUEST, self.context.connections[conn].author)

    @on_message(Run)
    def from_player(self, conn, run):
        self.conn = conn
        return Said(SCRIPTS[run.script](self))

    @on_request(RunOrder, who=Role.ACCOUNT)
    @on_request(RunQuery, who=Role.ANYONE)
    def from_caller(self, caller, run):
        self.caller = caller
        return Said(SCRIPTS[run.script](self))

    @on_post(Run)
    def from_shard(self, source, run):
        SCRIPTS[run.script](self)

    @on_alarm(Run)
    def from_alarm(self, run):
        SCRIPTS[run.script](self)


class Careful(Toolbox):
    checks_before_changing = True


class Bench(Embedded):
    def __init__(self, folder, build=Toolbox, background=None, cpu_time=None, **variables):
        self.db, self.events = databases.connect(folder, "log"), []
        chosen = settings.load({f"TAWERNA_{key.upper()}": str(v) for key, v in variables.items()})
        resources = Resources(chosen, self.db, Random(0), background, cpu_time)
        super().__init__(replace(PLAN, shards=[A, B], build=build), resources, self.events.append)

    def player(self, shard=A, payer=""):
        return Player(self, shard, payer)

    def written(self, shard=A):
        return list(self.ask(shard, RunQuery(WRITTEN)).value)

    def run(self, function, shard=A):
        return self.ask(shard, RunOrder(script(function))).value


class Player:
    def __init__(self, bench, shard, payer=""):
        self._bench, self._shard, self.heard = bench, shard, []
        self.conn = bench.open(shard, Hello("ala"), self.heard.append, payer)
        bench.settle()

    def sends(self, *messages):
        """Returns all that it has heard since the last call: values, and refusals' codes."""
        for each in messages:
            self._bench.say(self._shard, self.conn, Run(each) if isinstance(each, str) else each)
        self._bench.settle()
        heard, self.heard[:] = list(self.heard), []
        return [getattr(m, "value", getattr(m, "code", type(m).__name__)) for m in heard]


WRITTEN = script(Toolbox.written)


@script
def write(service):
    service.write("x")
    return service.count


@script
def refuse(service):
    raise Refusal("no")
