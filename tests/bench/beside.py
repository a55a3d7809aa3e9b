"""Runs a part on this checkout and on another, round by round in turn, and compares the figures."""

import asyncio
from dataclasses import replace
from functools import partial

from tests.bench.figures import Row
from tests.bench.installed import Checkout, InstalledServer
from tests.support.traffic.load import together

COMPARED = "mud", "chat", "room", "chess", "marynarz", "workers", "reload", "kills"
"""The parts that give a throughput or a silence. `look` would repeat a figure of `mud`."""

_TOLERANCE = 0.1


def compare(part, other):
    """A part like those in `PARTS`, whose rows are against the checkout `other`."""

    async def compared(run):
        lock, sides = asyncio.Lock(), (Checkout.this(), other)
        async with together() as group:
            tasks = [group.create_task(_measure(part, run, side, lock)) for side in sides]
        for ours, theirs in zip(*(task.result() for task in tasks), strict=True):
            yield _row(ours, theirs, other.commit)

    return compared


async def _measure(part, run, checkout, lock):
    """A side works only while it holds the lock, which goes to whoever has waited longest."""

    async def take_turns():
        lock.release()
        await lock.acquire()

    # The copy shares the run's exit stack, so both sides' servers stay up until both are done.
    side = replace(run, new_server=partial(InstalledServer, checkout), between_rounds=take_turns)
    await lock.acquire()
    await asyncio.sleep(0)  # lets the other side start waiting
    rows = {row.work: row async for row in part(side)}
    lock.release()  # not in `finally`: a failure cancels the other side, wherever it waits
    return rows.values()


def _row(ours, theirs, against):
    if not ours.unit:  # lines lost, which have their own target
        return ours
    is_rate = ours.unit == "/s"
    bound = {"at_least": 1 - _TOLERANCE} if is_rate else {"at_most": 1 + _TOLERANCE}
    row = Row(ours.work, ours.unit, ours.ours, against, theirs.ours, **bound)
    pairs = list(zip(row.ours.rounds, row.theirs.rounds, strict=True))
    if row.verdict != "missed" or not pairs:
        return row
    worse = sum(this < that if is_rate else this > that for this, that in pairs)
    return replace(row, note=f"worse than {against} in {worse} of {len(pairs)} rounds")
