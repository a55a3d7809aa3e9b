"""`make bench`. docs/performance.md gives the method."""

import asyncio
import os
import platform
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

import click
import psutil
import uvloop

from tests.bench import figures, tables
from tests.bench.beside import COMPARED, compare
from tests.bench.figures import Outcome
from tests.bench.installed import Checkout
from tests.bench.meters import stolen_share
from tests.bench.parts import GROUPS, PARTS
from tests.bench.publish import CACHE, RESULTS
from tests.bench.run import Run, explain

_PART_SECONDS = 900
_MOST_STOLEN = 0.05
_EPILOG = "\b\nParts:\n" + "\n".join(f"  {n:18} {part.__doc__}" for n, part in PARTS.items())
_EPILOG += "".join(f"\n  {name:18} Every part whose name begins so." for name in GROUPS)


@click.command(epilog=_EPILOG)
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, *GROUPS]), metavar="[PART]...")
@click.option("--quick", is_flag=True, help="Tiny loads and one short round, for debugging.")
@click.option("--no-peers", is_flag=True, help="Leave Evennia and Prosody out.")
@click.option(
    "--beside",
    type=lambda root: Checkout.at(Path(root)),
    metavar="PATH",
    help="Compare rates and silences with the Tawerna installed in PATH/.venv, and with no peer.",
)
@click.option("--rounds", type=click.IntRange(1), help="Of each figure.  [default: 3; beside, 9]")
@click.option("--seconds", type=click.FloatRange(0.1), help="Of a round.  [default: 2; beside, 1]")
@click.option("--cache", type=Path, default=CACHE, help="Where the peers are installed.")
@click.option("--results", type=Path, help="The JSON file. Parts that are not run stay in it.")
def main(parts, quick, no_peers, beside, rounds, seconds, cache, results):
    """Measure Tawerna beside Evennia, Prosody and an echo server: every part, or those named.

    The exit code is 1 if a part fails. A missed target is a result, and no failure.
    """
    parts = [part for name in parts for part in GROUPS.get(name, [name])]
    if beside and not set(parts) <= set(COMPARED):
        raise click.UsageError(f"--beside runs only these parts: {', '.join(COMPARED)}.")
    usual_rounds, usual_seconds = (1, 0.4) if quick else (9, 1) if beside else (3, 2)
    rounds, seconds = rounds or usual_rounds, seconds or usual_seconds
    results = results or RESULTS.with_stem("quick" if quick else "beside" if beside else "results")
    has_peers = not (no_peers or beside)
    conditions = _conditions(quick)
    kept, fresh, has_failed = figures.load(results) if results.exists() else {}, {}, False
    _allow_many_sockets()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    for name in parts or (COMPARED if beside else PARTS):
        part = compare(PARTS[name], beside) if beside else PARTS[name]
        click.echo(f"{name}: {PARTS[name].__doc__}")
        started, spent, rows = time.monotonic(), psutil.cpu_times(), []
        with tempfile.TemporaryDirectory(prefix="bench-") as folder:
            run = Run(Path(folder), cache.absolute(), rounds, seconds, quick, has_peers)
            has_failed |= not uvloop.run(_attempt(part, run, rows))
        stolen = stolen_share(spent)
        click.echo(f"  ({time.monotonic() - started:.0f} s, {stolen:.0%} of the CPU time stolen)")
        if stolen > _MOST_STOLEN:
            run.problems.append(f"The machine's host took {stolen:.0%} of the CPU time.")
        medians = f" Medians of {rounds} rounds of {seconds:g} s."
        stated = conditions if name in GROUPS["excess"] else conditions + medians
        kept[name] = fresh[name] = Outcome(stated, sorted(run.versions), rows, run.problems)
        figures.save(results, {each: kept[each] for each in PARTS if each in kept})
    tables.show(fresh)
    click.echo(f"Saved in {results}.")
    sys.exit(has_failed)


async def _attempt(part, run, rows):
    try:
        async with run.stack, asyncio.timeout(_PART_SECONDS):
            async for row in part(run):
                click.echo("  " + "  ".join(filter(None, tables.summary(row))))
                rows.append(row)
    except Exception as error:  # noqa: BLE001 (it is reported, and the other parts still run)
        traceback.print_exc()
        run.problems.append(f"It failed. {explain(error)}")
        return False
    return True


def _allow_many_sockets():
    """The servers inherit the limit."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _conditions(is_quick):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{'A QUICK RUN, whose figures mean little. ' if is_quick else ''}"
        f"Commit {Checkout.this().commit}, on {len(os.sched_getaffinity(0))} cores"
        f" ({model[1] if model else platform.machine()})"
        f" with {psutil.virtual_memory().total / 2**30:.0f} GiB, under Linux and Python"
        f" {platform.python_version()}."
    )


if __name__ == "__main__":
    main()
