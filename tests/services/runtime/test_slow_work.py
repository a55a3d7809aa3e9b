"""Work off the step, on the worker's real threads."""

import select
import threading

import pytest

from proto.errors import Refusal
from proto.messages.callers import Caller, Role
from proto.transport.requests import new_ask
from services.runtime import dispatcher
from services.runtime.background import THREADS, ThreadedBackground
from services.runtime.requests import ABANDONED_AFTER
from tests.services.runtime.toolbox import (
    A,
    B,
    Bench,
    Careful,
    Run,
    RunOrder,
    RunQuery,
    Said,
    Toolbox,
    script,
    write,
)
from tests.support import databases
from tests.support.programs import eventually

GATEWAY = "gateway/embedded"


class Work:
    """It ends only when the test lets it."""

    def __init__(self, folder, build):
        self.gate, self.calls = threading.Semaphore(0), []
        self.background = ThreadedBackground(lambda: databases.connect(folder, "log"))
        self.bench = Bench(folder, build, self.background)

        @script
        def slow(service):
            name = getattr(service, "caller", Caller()).name
            service.write(service.context.compute(self.grind, name))
            return service.count

    def grind(self, name):
        self.calls.append(name)
        assert self.gate.acquire(timeout=30)
        return "slow"

    def finish(self, is_done):
        self.gate.release(100)
        while not is_done():
            assert select.select([self.background.descriptor], [], [], 30)[0]
            self.bench.settle()

    def ask(self, name="", seconds=None):
        ask = new_ask(GATEWAY, A, RunOrder("slow"), Caller(Role.ACCOUNT, name), seconds)
        self.bench.settle(ask)
        return ask


@pytest.fixture(params=[Toolbox, Careful])
def work(tmp_path, request):
    made = Work(tmp_path, request.param)
    yield made
    made.gate.release(100)


def test_others_are_served_meanwhile_and_the_senders_order_is_kept(work):
    ala, ola = work.bench.player(), work.bench.player()
    assert ala.sends("slow", write) == []
    work.bench.close(A, ala.conn)
    assert ola.sends(write) == [1]
    work.finish(lambda: ala.heard)
    assert (ala.sends(), work.calls) == ([2, 3, "Closed"], [""])


def test_a_message_that_waits_for_work_survives_a_kill(work):
    ala = work.bench.player()
    ala.sends("slow", write)
    work.bench.restart()
    work.finish(lambda: ala.heard)
    assert (ala.sends(), work.bench.written()) == ([1, 2], ["slow", "x"])


def test_posts_keep_their_order_behind_slow_work(work):
    work.bench.run(lambda service: [service.context.post(A, Run(s)) for s in ("slow", write)], B)
    assert work.bench.written() == []
    work.finish(lambda: work.bench.db.rows("SELECT 1 FROM log"))  # a query would settle too
    assert work.bench.written() == ["slow", "x"]


def test_a_repeated_request_is_worked_on_once(work):
    ask = work.ask()
    work.bench.settle(ask, ask)
    work.finish(lambda: work.bench._answers)
    work.bench.settle(ask)
    assert (work.bench._answers[ask.id], work.calls) == (Said(1), [""])


def test_work_for_a_caller_who_has_gone_is_dropped(work):
    for _ in range(THREADS + 5):
        work.ask("gone")
    work.bench.pass_time(ABANDONED_AFTER + 1)
    work.ask("gone")
    work.finish(lambda: work.bench._answers)
    assert work.bench.written() == ["slow"]
    assert len(work.calls) <= THREADS + 1


def test_a_request_past_its_deadline_is_not_begun(bench):
    bench.settle(new_ask(GATEWAY, A, RunOrder(write), seconds=-60))
    assert (bench._answers, bench.written()) == ({}, [])


def test_callers_take_turns(work):
    for name in ["greedy"] * 20 + ["modest"]:
        work.ask(name)
    eventually(lambda: len(work.calls) == THREADS)
    work.gate.release(2)
    eventually(lambda: len(work.calls) == THREADS + 2)
    assert "modest" in work.calls


def test_a_long_query_reads_what_the_same_step_wrote(work):
    def count(db):
        return db.rows("SELECT count(*) FROM log")[0][0]

    @script
    def read(service):
        return service.context.read(count)

    ala = work.bench.player()
    heard = ala.sends(write, write, read)
    work.finish(lambda: len(heard + ala.heard) == 3)
    assert heard + ala.sends() == [1, 2, 2]


def test_too_much_behind_slow_work_closes_that_connection(work, monkeypatch):
    monkeypatch.setattr(dispatcher, "MOST_WAITING_BYTES", 1000)
    assert work.bench.player().sends("slow", *[write] * 100) == ["busy", "Closed"]
    assert work.bench.db.rows("SELECT * FROM waiting") == []


def fail(error):
    raise error


@pytest.mark.parametrize(
    ("error", "code"), [(Refusal("no"), "no"), (ValueError(), "internal-error")]
)
def test_an_error_in_the_work_is_the_handlers_own(bench, error, code):
    @script
    def failing(service):
        return service.context.compute(fail, error)

    assert bench.player().sends(failing, write) == [code, 1]


def test_work_that_is_never_the_same_twice_is_a_fault(bench):
    @script
    def restless(service):
        return service.context.compute(lambda: None)

    with pytest.raises(Refusal) as refused:
        bench.ask(A, RunQuery(restless))
    assert refused.value.code == "internal-error"
