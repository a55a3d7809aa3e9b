"""Handlers, their callers, and refusals that change nothing."""

import pytest

from proto.errors import Refusal
from proto.messages.callers import Caller, Role
from proto.messages.processes import ShardFault
from services.runtime.handlers import Handlers
from tests.services.runtime.toolbox import (
    A,
    B,
    Bench,
    Careful,
    Mood,
    Run,
    RunOrder,
    RunQuery,
    Said,
    Toolbox,
    refuse,
    script,
    write,
)


@script
def change_all_then_refuse(service):
    context = service.context
    service.write("undone")
    context.tell_all(context.connections, Said("undone"))
    context.post(B, Run(write))
    context.set_alarm("undone", 0, Run(write))
    context.publish(ShardFault("undone", ""))
    raise Refusal("no")


@script
def change_memory_then_refuse(service):
    service.count += 100
    raise Refusal("no")


@pytest.mark.parametrize(
    ("build", "bad"),
    [
        (Toolbox, change_all_then_refuse),
        (Toolbox, change_memory_then_refuse),
        (Careful, change_all_then_refuse),
    ],
)
def test_a_refusal_changes_nothing(tmp_path, build, bad):
    bench = Bench(tmp_path, build)
    ala = bench.player()
    assert ala.sends(write, bad, write) == [1, "no", 2]
    with pytest.raises(Refusal, match="no"):
        bench.ask(A, RunOrder(bad))
    assert ala.sends(write) == [3]
    assert (bench.written(A), bench.written(B)) == (["x"] * 3, [])
    assert not [event for event in bench.events if isinstance(event, ShardFault)]


def test_a_service_that_checks_first_is_not_loaded_again_for_a_refusal(tmp_path):
    loads = []
    bench = Bench(tmp_path, lambda context: loads.append(context.shard) or Careful(context))
    assert bench.player().sends(refuse, write) == ["no", 1]
    assert loads == [A, B]


def test_a_fault_in_the_answer_to_a_fault_still_costs_one_message(tmp_path):
    class Clumsy(Toolbox):
        def refuse(self, conn, message, refusal):
            raise ValueError

    ala = Bench(tmp_path, Clumsy).player()
    assert ala.sends(write, refuse, write) == [1, "internal-error", 2]


@pytest.mark.parametrize(
    ("role", "code"), [(Role.ANYONE, "login-required"), (Role.GUEST, "forbidden")]
)
def test_a_handler_declares_who_may_call_it(bench, role, code):
    with pytest.raises(Refusal) as refused:
        bench.ask(A, RunOrder(write), Caller(role))
    assert (refused.value.code, bench.written()) == (code, [])
    assert bench.ask(A, RunOrder(write), Caller(Role.ACCOUNT, "ala", 1)) == Said(1)


def test_a_request_on_a_connection_has_that_connections_caller(bench):
    @script
    def who(service):
        return service.caller.name

    heard = bench.player().sends(RunQuery(who), RunOrder(who), Said("has no handler"))
    assert heard == ["ala", "forbidden", "unknown-request"]


def test_two_handlers_for_one_message_are_refused():
    handlers, service = Handlers(), Toolbox.__new__(Toolbox)
    handlers.add(service)
    with pytest.raises(TypeError, match="two handlers"):
        handlers.add(service)


def test_a_connections_state_lasts_through_a_kill_and_ends_with_it(bench):
    @script
    def cheer_up(service):
        service.context.save_state(service.conn, Mood("glad"))

    def moods(service):
        return {conn: mood.word for conn, mood in service.context.saved_states(Mood).items()}

    ala, _ = bench.player(), bench.player()
    ala.sends(cheer_up)
    bench.restart()
    assert bench.run(moods) == {ala.conn: "glad"}
    bench.close(A, ala.conn)
    assert bench.run(moods) == {}
