"""`make soak`: all four games under random kills, for long enough to show a leak."""

import asyncio
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from statistics import median

import click
import psutil
import uvloop

from services.runtime import stores
from tests.bench.meters import MB
from tests.support.traffic.crowd import VICTIMS, Crowd, all_go_on, crowded_server

_PAUSE = 0.1
_SAMPLES = 120
_SERVICES = "accounts", "marynarz", "chess", "chat", "mud"
_MEMORY_SLACK_MB = 4
"""SQLite's page cache and the allocator's spare pages fill up to about this."""
_OUTBOX_SLACK_ROWS = 500
"""Acknowledged rows are deleted in batches, so a healthy outbox swings by a few hundred."""


def drift(samples):
    """The medians of the second and the last quarter. The first is the warm-up."""
    quarter = max(1, len(samples) // 4)
    return median(samples[quarter : 2 * quarter] or samples), median(samples[-quarter:])


class Watch:
    def __init__(self, server):
        self._server = server
        self._pids = {}
        self._memory = {}
        self._outboxes = defaultdict(list)

    def sample(self):
        for name, status in self._server.statuses().items():
            if self._pids.get(name) != status.pid:
                self._pids[name], self._memory[name] = status.pid, []
            with suppress(psutil.NoSuchProcess):
                self._memory[name].append(psutil.Process(status.pid).memory_info().rss / MB)
        for service in _SERVICES:
            with closing(stores.connect(self._server.settings, service)) as db:
                self._outboxes[service].append(db.row("SELECT count(*) FROM outbox")[0])

    def judge(self):
        """Prints each series, and returns whether all are flat."""
        memories = sorted(self._memory.items())
        series = [(f"memory of {name}", "MB", one, _MEMORY_SLACK_MB) for name, one in memories]
        series += [
            (f"outbox of {name}", "rows", one, _OUTBOX_SLACK_ROWS)
            for name, one in self._outboxes.items()
        ]
        verdicts = []
        for title, unit, samples, slack in series:
            early, late = drift(samples)
            verdicts.append("flat" if late <= early + slack else "GROWS")
            click.echo(
                f"{title:22} {early:6.1f} -> {late:6.1f} {unit:4}"
                f" (most {max(samples):.1f}, {len(samples)} samples)  {verdicts[-1]}"
            )
        return "GROWS" not in verdicts


async def soak(server, seconds, size, random):
    """Kills stop for the last third, because a process that keeps dying cannot show a leak."""
    watch, kills, started = Watch(server), Counter(), time.monotonic()

    def elapsed():
        return time.monotonic() - started

    async def keep_watch():
        while elapsed() < seconds:
            await asyncio.to_thread(watch.sample)
            await asyncio.sleep(seconds / _SAMPLES)

    async with Crowd(server, size) as crowd, crowd.playing(_PAUSE) as tallies:
        watching = asyncio.create_task(keep_watch())
        while elapsed() < 2 / 3 * seconds:
            await asyncio.sleep(random.uniform(0, 3))
            victim = random.choice(VICTIMS)
            await asyncio.to_thread(server.kill, victim)
            kills[victim] += 1
            if kills.total() % 10 == 0:
                await all_go_on(tallies)
                click.echo(f"{elapsed():4.0f} s: {kills.total()} kills, and every reply was right")
        await watching
        await all_go_on(tallies)
    click.echo(f"\n{kills.total()} kills: {', '.join(f'{n} of {v}' for v, n in kills.items())}")
    for name, tally in tallies.items():
        click.echo(
            f"{name:22} {tally.count:9,} checked, longest silence {tally.longest_silence:.2f} s"
        )
    return watch.judge()


@click.command()
@click.option("--minutes", default=15.0, show_default=True, type=click.FloatRange(0.05))
@click.option(
    "--size",
    default=3,
    show_default=True,
    help="The crowd: 12 MUD players, and 17 others for each unit.",
    type=click.IntRange(1),
)
@click.option("--seed", default=0, show_default=True, help="Chooses the kills.")
def main(minutes, size, seed):
    """Play all four games, checking every reply, while workers and the broker are killed.

    The exit code is 1 if anything is lost, doubled or reordered, if a connection closes, if the
    server logs a fault, or if memory or an outbox grows.
    """
    with (
        tempfile.TemporaryDirectory(prefix="soak-") as folder,
        crowded_server(Path(folder)) as server,
    ):
        is_flat = uvloop.run(soak(server, 60 * minutes, size, Random(seed)))
    click.echo(f"Nothing was lost, {'and nothing' if is_flat else 'but something'} grows.")
    sys.exit(not is_flat)


if __name__ == "__main__":
    main()
