"""A service that uses what the guide of release 263fa4d offers beyond its example."""

from dataclasses import replace

import pytest

from proto.errors import Refusal
from proto.messages.base import Event, Message, Query, message
from services.runtime.service import Plan, Service
from tests.compatibility.test_released_example import FROZEN
from tests.support.embedded import embedded


@message
class Waiting(Message):
    pass


@message
class Score(Message):
    total: int


@message
class GetScore(Query[Score]):
    at_least: int = 0


@message
class Rolled(Event):
    topic = "dice.rolled"
    pips: int


@message
class Counted(Message):
    lines: int = 0


class Counter(Service):
    """Keeps a connection's state in its hello, as that release's Marynarz did."""

    def received(self, conn, message):
        counted = Counted(self.context.connections[conn].lines + 1)
        self.context.remember(conn, counted)
        self.context.tell(conn, counted)


class Dice(Service):
    """Rolls once, a minute after a connection opens."""

    due = None

    def opened(self, conn, hello):
        self.due = self.context.now + self.context.settings.environment.number("DICE_WAIT", 1)

    def alarm(self):
        return self.due

    def tick(self):
        self.due, pips = None, self.context.random.randint(1, 6)
        self.context.db.execute("UPDATE tally SET total = total + ?", (pips,))
        self.context.publish(Rolled(pips))
        self.context.tell_all(self.context.connections, Score(pips))

    def query(self, query):
        [(total,)] = self.context.db.rows("SELECT total FROM tally")
        if total < query.at_least:
            raise Refusal("too-low", "Not yet.")
        return Score(total)


def plan(_):
    return Plan("dice", FROZEN / "services" / "tally" / "migrations", ["dice"], Dice)


def test_it_has_timers_chance_events_queries_and_a_setting_of_its_own(tmp_path):
    service, heard = embedded(plan, tmp_path, dice_wait=60), []
    service.open("dice", Waiting(), heard.append)
    service.pass_time(59)
    with pytest.raises(Refusal) as refused:
        service.ask("dice", GetScore(at_least=1))
    assert (refused.value.code, refused.value.text, heard) == ("too-low", "Not yet.", [])

    service.pass_time(2)
    [rolled] = [event for event in service.events if isinstance(event, Rolled)]
    assert 1 <= rolled.pips <= 6
    assert heard == [Score(rolled.pips)]
    assert service.ask("dice", GetScore()) == Score(rolled.pips)


def test_a_remembered_hello_outlives_a_restart(tmp_path):
    service, heard = embedded(lambda _: replace(plan(_), build=Counter), tmp_path), []
    conn = service.open("dice", Counted(), heard.append)
    for _ in range(2):
        service.say("dice", conn, Waiting())
        service.settle()
        service.restart()
    assert heard == [Counted(1), Counted(2)]
