"""Who pays, and how a shared bucket divides its rate."""

import heapq

import pytest

from proto.messages.callers import Caller, Role
from proto.quotas import ADDRESS_SHARE, NOBODY, Bucket, budgets, payer_of


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def test_an_account_pays_wherever_it_is_and_guests_pay_by_address():
    at_school, at_home = (payer_of(Caller(Role.ACCOUNT, "ala", 7, at)) for at in ("a", "b"))
    classmate = payer_of(Caller(Role.ACCOUNT, "ola", 8, "a"))
    guests = {payer_of(Caller(Role.GUEST, name, address="a")) for name in ("one", "two")}
    assert at_school == at_home != classmate
    assert guests == {payer_of(Caller(Role.ANYONE, address="a"))} != {at_school}
    assert payer_of(Caller()) == NOBODY


@pytest.mark.parametrize("spenders", [1, 5, 50])
def test_more_spenders_gain_nothing_and_a_modest_one_hardly_waits(spenders):
    clock = Clock()
    bucket, ready, spent_late = Bucket(100, 100, clock), [0.0] * spenders, 0
    while (now := heapq.heappop(ready)) < 400:
        clock.now = now
        heapq.heappush(ready, now + bucket.charge(20))
        spent_late += 20 * (now >= 300)
    assert spent_late / 100 == pytest.approx(100, rel=0.1)
    assert bucket.charge(0.1) < 0.06


def test_a_flood_is_paid_off_in_minutes():
    bucket = Bucket(1, 1, Clock())
    for _ in range(10_000):
        bucket.charge(1)
    assert bucket.debt == 300


def test_only_buckets_in_use_are_remembered():
    clock = Clock()
    each = budgets(1, 10, clock)
    debtor = payer_of(Caller(Role.GUEST, address="a"))
    each[debtor].take(11 * ADDRESS_SHARE)
    for number in range(5000):
        assert each[f"account:{number}"].tokens == 10
    assert len(each) <= 1024
    assert each[debtor].debt == 1
