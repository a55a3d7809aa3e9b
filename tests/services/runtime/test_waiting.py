"""Alarms by the wall clock, and posts that are never dropped."""

import pytest

from proto.errors import Refusal
from tests.services.runtime.toolbox import A, B, Run, script, write


def alarm(name, seconds, then=write):
    def set_alarm(service):
        service.context.set_alarm(name, service.context.wall + seconds, Run(then))

    return set_alarm


def test_an_alarm_rings_once_at_its_time_even_after_a_kill(bench):
    bench.run(alarm("bell", 10))
    bench.restart()
    bench.pass_time(9.9)
    assert bench.written() == []
    bench.pass_time(0.2)
    assert bench.written() == ["x"]
    bench.restart()
    bench.pass_time(20)
    assert bench.written() == ["x"]


def test_alarms_that_fell_due_in_an_outage_ring_in_the_order_of_their_times(bench):
    @script
    def early(service):
        service.write("early")

    bench.run(alarm("late", 7200))
    bench.run(alarm("early", 3600, early))
    bench._wall += 86400
    bench.restart()
    assert bench.written() == ["early", "x"]


def test_an_alarm_can_be_moved_and_cancelled(bench):
    for name, seconds in [("moved", 1), ("cancelled", 1), ("moved", 5)]:
        bench.run(alarm(name, seconds))
    bench.run(lambda service: service.context.cancel_alarm("cancelled"))
    bench.pass_time(2)
    assert bench.written() == []
    bench.pass_time(4)
    assert bench.written() == ["x"]


def test_an_alarm_can_set_itself_again(bench):
    @script
    def again(service):
        service.write("x")
        alarm("bell", 1, again)(service)

    bench.run(alarm("bell", 1, again))
    bench.pass_time(3.5)
    assert bench.written() == ["x"] * 3


@pytest.mark.parametrize("error", [ValueError("a bug"), Refusal("no")])
@pytest.mark.parametrize("way", ["post", "alarm"])
def test_what_fails_is_kept_and_logged_once_while_the_rest_goes_on(bench, caplog, error, way):
    errors = [error]

    @script
    def fragile(service):
        service.write("fragile")
        if errors:
            raise errors[0]

    def send(service):
        for name in (fragile, write):
            if way == "post":
                service.context.post(A, Run(name))
            else:
                alarm(name, 0, name)(service)

    bench.run(send, B if way == "post" else A)
    bench.pass_time(10)
    assert (bench.written(), len(caplog.records)) == (["x"], 1)
    errors.clear()
    bench.pass_time(10)
    assert bench.written() == ["x", "fragile"]
    bench.restart()
    assert bench.written() == ["x", "fragile"]


def test_no_number_of_posts_is_too_many_for_a_shard_that_is_away(bench):
    def flood(service):
        for _ in range(12_000):
            service.context.post("log/new", Run(write))

    bench.run(flood)
    bench.run(lambda service: service.context.add_shard("log/new"))
    bench.pass_time(1)
    assert len(bench.written("log/new")) == 12_000
