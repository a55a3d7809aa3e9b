"""Whoever causes too much work waits, loses nothing, and holds up nobody else."""

from itertools import count

import pytest

from proto.errors import Refusal
from proto.messages.callers import Caller, Role
from proto.messages.delivery import Reply
from proto.transport.requests import new_ask
from services.runtime import meter
from services.runtime.background import Background
from services.runtime.requests import LONGEST_HOLD
from tests.services.runtime.toolbox import (
    A,
    Bench,
    Careful,
    RunOrder,
    RunQuery,
    Said,
    Toolbox,
    refuse,
    script,
    write,
)

ALA, OLA, SCHOOL = "account:1", "account:2", "address:school"
COST = meter.WORK_AT_ONCE / 4


class Cpu:
    """Only what a script says it has spent passes on this clock."""

    spent = 0.0

    @classmethod
    def time(cls):
        return cls.spent


@script
def costly(service):
    Cpu.spent += COST
    service.write("x")
    return service.count


@script
def costly_refusal(service):
    Cpu.spent += 100 * COST
    service.write("never")
    raise Refusal("no")


@script
def costly_fault(service):
    Cpu.spent += 100 * COST
    raise ZeroDivisionError


@script
def off_the_step(service):
    return service.context.compute(abs, -1)


@script
def shout(service):
    service.context.tell_all(service.context.connections, Said("x" * 250_000))
    return "shouted"


def paced(folder, build=Careful, background=None):
    return Bench(folder, build, background, Cpu.time)


@pytest.fixture
def bench(tmp_path):
    return paced(tmp_path)


def test_a_burst_lets_others_in_and_is_then_served_at_the_rate_in_order(bench):
    ala, ola = bench.player(payer=ALA), bench.player(payer=OLA)
    assert ala.sends(*[costly] * 20) == [1]
    assert ola.sends(write) == [2]
    bench.pass_time(10 * COST / meter.WORK_PER_SECOND - 0.1)
    assert ala.sends() == list(range(3, 16))  # four at once, one on credit, and nine at the rate
    bench.pass_time(60)
    assert ala.sends() == list(range(16, 22))


def test_what_waits_survives_a_restart_and_comes_before_the_close(bench):
    ala = bench.player(payer=ALA)
    assert ala.sends(*[costly] * 8) == [1]
    bench.close(A, ala.conn)
    bench.restart()
    assert len(bench.written()) == 2, "the connection still has its payer"
    bench.pass_time(60)
    assert ala.sends() == [*range(2, 9), "Closed"]


def test_the_gateway_knows_while_input_waits(bench):
    ala, handled = bench.player(payer=ALA), []
    ala.sends(costly, costly)
    bench._attachments[ala.conn].when_handled(lambda: handled.append(len(ala.heard)))
    assert handled == []
    bench.pass_time(1)
    assert handled == [1]


def test_new_connections_gain_nothing(bench):
    for _ in range(40):
        bench.player(payer=ALA).sends(costly)
        bench.pass_time(0.01)
    credit = meter.WORK_AT_ONCE + meter.LONGEST_CREDIT * meter.WORK_PER_SECOND
    assert len(bench.written()) == credit // COST + 1


def test_a_modest_guest_is_served_beside_a_greedy_one(bench):
    greedy, modest = bench.player(payer=SCHOOL), bench.player(payer=SCHOOL)
    greedy.sends(*[costly] * 100)
    for _ in range(20):
        answers = modest.sends(write)
        bench.pass_time(0.005)
        assert len(answers + modest.sends()) == 1
        bench.pass_time(0.3)
    assert len(greedy.sends()) < 40


def test_nobody_is_slowed_without_a_payer_or_without_a_clock(tmp_path, bench):
    assert len(bench.player().sends(*[costly] * 20)) == 20
    (tmp_path / "other").mkdir()
    assert len(Bench(tmp_path / "other").player(payer=ALA).sends(*[costly] * 20)) == 20


@pytest.mark.parametrize(
    ("failing", "code"), [(costly_refusal, "no"), (costly_fault, "internal-error")]
)
def test_a_job_that_is_rolled_back_is_answered_once_and_paid_for(tmp_path, failing, code):
    bench = paced(tmp_path, Toolbox)
    ala, ola = bench.player(payer=ALA), bench.player(payer=OLA)
    assert ala.sends(failing, failing, write) == [code]
    assert ola.sends(refuse, write) == ["no", 1]
    bench.pass_time(1000)
    assert ala.sends() == [code, 2]


def test_output_is_charged_for_each_reader(bench):
    for _ in range(500):
        bench.open(A, Said("a hello"), lambda _: None)
    ala = bench.player(payer=ALA)
    assert ala.sends(shout, write)[-1] == "shouted"
    work = 500 * 250_000 / meter.BYTES_PER_WORK
    bench.pass_time((work - meter.WORK_AT_ONCE) / meter.WORK_PER_SECOND - 0.5)
    assert ala.sends() == []
    bench.pass_time(1)
    assert ala.sends() == [1]


def test_senders_together_are_paced_for_their_reader_and_short_messages_pass(bench):
    reader, quiet = bench.player(), bench.player(payer=SCHOOL)
    senders = [bench.player(payer=f"account:{number}") for number in range(5)]
    for sender in senders:
        sender.sends(*[shout] * 40)
    bench.pass_time(5)
    reader.sends()
    bench.pass_time(10)
    heard = sum(map(len, reader.sends()))
    assert heard / 10 == pytest.approx(meter.READER_BYTES_PER_SECOND, rel=0.2)
    assert quiet.sends(write, write)[-2:] == [1, 2]


class Timed(Background):
    def __init__(self):
        super().__init__(None)
        self.tasks = 0

    def submit(self, task, owner):
        self.tasks += 1
        task.run(lambda: None, count(step=4 * meter.WORK_AT_ONCE).__next__)
        self.has_results = True


def test_work_off_the_step_is_charged(tmp_path):
    bench = paced(tmp_path, background=Timed())
    ala = bench.player(payer=ALA)
    assert ala.sends(off_the_step, write) == [1]
    bench.pass_time(3 * meter.WORK_AT_ONCE / meter.WORK_PER_SECOND + 0.1)
    assert ala.sends() == [1]


def answers(bench, *asks):
    """Repeats them as a gateway does, for as long as one may be held."""
    replies, send = {}, bench.send

    def note(target, message):
        if isinstance(message, Reply):
            replies[message.id] = getattr(message.answer, "code", "answered")
        send(target, message)

    bench.send = note
    for _ in range(int(10 * LONGEST_HOLD) + 2):
        bench.settle(*(ask for ask in asks if ask.id not in replies))
        bench.pass_time(0.1)
    return [replies[ask.id] for ask in asks]


def ask(request, address, role=Role.ANYONE):
    return new_ask("test", A, request, Caller(role, address=address))


def test_a_flood_of_requests_is_refused_and_other_kinds_and_addresses_are_not(tmp_path):
    background = Timed()
    bench = paced(tmp_path, background=background)
    flood = [ask(RunQuery(off_the_step), "school") for _ in range(30)]
    others = ask(RunOrder(write), "school", Role.ACCOUNT), ask(RunQuery(off_the_step), "home")
    *flooded, other_kind, other_address = answers(bench, *flood, *others)
    assert flooded == ["answered"] * 2 + ["too-many-requests"] * 28
    assert (other_kind, other_address) == ("answered", "answered")
    assert background.tasks == 3


def test_requests_within_the_quota_are_only_held(bench):
    asks = [ask(RunOrder(costly), "school", Role.ACCOUNT) for _ in range(20)]
    assert answers(bench, *asks) == ["answered"] * 20
    assert len(bench.written()) == 20
