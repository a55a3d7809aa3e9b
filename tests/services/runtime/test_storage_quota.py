"""A game that knows nothing of quotas still cannot be made to keep too much."""

import pytest

from proto.errors import Refusal
from proto.messages.callers import Caller, Role
from services.runtime import storage_quota
from tests.services.runtime.toolbox import A, B, Bench, RunOrder, script, write

ALA, OLA, SCHOOL = "account:1", "account:2", "address:school"
FULL = "quota-exceeded"
FITTING = 10
"""Of `hoard`, in a quota of 1 MiB."""


@script
def hoard(service):
    service.write("x" * 100_000)
    return "kept"


@script
def hoard_and_refuse(service):
    service.write("x" * 100_000)
    raise Refusal("no")


@script
def finish_a_game(service):
    service.context.keep(2**20, may_refuse=False)
    return "kept"


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path, storage_quota=1)


def test_past_the_quota_only_that_payer_is_refused_and_nothing_is_kept(bench):
    assert bench.player(payer=ALA).sends(*[hoard] * 12) == ["kept"] * FITTING + [FULL] * 2
    assert len(bench.written()) == FITTING
    assert bench.player(B, payer=ALA).sends(hoard) == [FULL]
    assert bench.player(payer=OLA).sends(hoard) == ["kept"]
    with pytest.raises(Refusal, match="storage"):
        bench.ask(A, RunOrder(hoard), Caller(Role.ACCOUNT, "ala", 1))
    assert bench.ask(A, RunOrder(hoard)).value == "kept", "the server itself has no quota"


def test_the_count_survives_a_restart_and_falls_with_time(bench):
    ala = bench.player(payer=ALA)
    ala.sends(*[hoard] * FITTING)
    bench.restart()
    assert ala.sends(hoard) == [FULL]
    bench._wall += 24 * 3600 * 100_000 / storage_quota.BYTES_PER_DAY
    assert ala.sends(hoard, hoard) == ["kept", FULL]


def test_what_is_rolled_back_is_not_charged(bench):
    answers = bench.player(payer=ALA).sends(*[hoard, hoard_and_refuse] * (FITTING - 1), hoard)
    assert answers == ["kept", "no"] * (FITTING - 1) + ["kept"]


def test_small_rows_add_up(tmp_path):
    ala = Bench(tmp_path, storage_quota=0.02).player(payer=ALA)
    answers = [answer for _ in range(300) for answer in ala.sends(write)]
    row = len(A) + 8 + len("x") + storage_quota.ROW_BYTES
    assert answers.index(FULL) == 0.02 * 2**20 // row


def test_what_may_not_be_refused_is_still_counted(bench):
    ala = bench.player(payer=ALA)
    assert ala.sends(finish_a_game, finish_a_game) == ["kept", "kept"]
    assert ala.sends(write) == [FULL]


def test_guests_share_a_larger_quota(tmp_path):
    bench = Bench(tmp_path, storage_quota=1 / storage_quota.ADDRESS_SHARE)
    answers = [bench.player(payer=SCHOOL).sends(hoard)[0] for _ in range(FITTING + 1)]
    assert answers == ["kept"] * FITTING + [FULL]


def test_a_quota_of_zero_is_none(tmp_path):
    assert FULL not in Bench(tmp_path, storage_quota=0).player(payer=ALA).sends(*[hoard] * 12)
