"""On a clock that jumps ahead whenever everyone is asleep."""

import asyncio
from functools import partial
from types import SimpleNamespace

import pytest

from gateway import limits
from gateway.login_throttle import RESERVE
from proto.errors import Refusal
from proto.quotas import Bucket

AT_ONCE = limits.FAILED_LOGINS_AT_ONCE


@pytest.fixture
def run(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(limits, "Bucket", partial(Bucket, clock=lambda: clock.now))

    def skip(seconds):
        clock.now += seconds
        return []

    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        loop = runner.get_loop()
        with monkeypatch.context() as patch:
            patch.setattr(loop, "time", lambda: clock.now)
            patch.setattr(loop._selector, "select", skip)
            yield runner.run


async def tries(address, name, is_right=False, takes=0):
    """Returns the time at which the password was tried."""
    try:
        async with address.logins.attempt(name):
            tried = asyncio.get_running_loop().time()
            await asyncio.sleep(takes)
            if not is_right:
                raise Refusal("bad-login")
    except Refusal:
        pass
    return tried


@pytest.mark.parametrize("typos", range(RESERVE - 1))
def test_a_classmate_does_not_wait_behind_guesses_at_one_name(run, typos):
    async def scene():
        address = limits.Usage()
        guesses = asyncio.gather(*(tries(address, name) for name in ("ala", "ALA") * 20))
        await asyncio.sleep(2.5)
        attempts = [False] * typos + [True]
        assert {await tries(address, "ola", is_right) for is_right in attempts} == {2.5}
        assert max(await guesses) > 20

    run(scene())


@pytest.mark.parametrize("names", [1, 7, 60])
def test_guessing_in_parallel_is_no_faster_than_the_limit(run, names):
    async def scene():
        address = limits.Usage()
        return await asyncio.gather(*(tries(address, f"uczen{n % names}") for n in range(60)))

    for count, time in enumerate(sorted(run(scene())), 1):
        assert count <= AT_ONCE + time * limits.FAILED_LOGINS_PER_SECOND


def test_hanging_up_before_the_answer_saves_nothing(run):
    async def scene():
        address = limits.Usage()
        for number in range(AT_ONCE):
            guess = asyncio.create_task(tries(address, f"uczen{number}", takes=100))
            await asyncio.sleep(0)
            guess.cancel()
            await asyncio.wait([guess])
        return await tries(address, "ala")

    assert run(scene()) == 1 / limits.FAILED_LOGINS_PER_SECOND


def test_right_passwords_cost_nothing(run):
    async def scene():
        address = limits.Usage()
        logins = (tries(address, f"uczen{n % 50}", is_right=True) for n in range(200))
        assert set(await asyncio.gather(*logins)) == {0}
        assert address.is_forgettable

    run(scene())
