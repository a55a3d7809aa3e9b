"""The benchmark runs, with no peer installed. Nothing here judges a measured figure."""

import asyncio
import shutil
import sys

import pytest
from lxml import etree

from tests.bench import figures, tables
from tests.bench.beside import compare
from tests.bench.figures import Figure, Row
from tests.bench.installed import Checkout
from tests.bench.parts import PARTS
from tests.bench.peers.evennia import NAME
from tests.bench.publish import publish
from tests.bench.run import Run
from tests.support.programs import ROOT, run


@pytest.mark.long
@pytest.mark.timeout(600)
def test_a_quick_run_of_every_part_reaches_the_manual(tmp_path):
    results = tmp_path / "results.json"
    options = "--quick", "--no-peers", "--seconds", "0.2", "--results", results
    ended = run(sys.executable, "-m", "tests.bench", *options, cwd=ROOT, timeout=590)
    assert ended.returncode == 0, ended.stdout + ended.stderr

    outcomes = figures.load(results)
    assert [name for name, outcome in outcomes.items() if outcome.rows] == list(PARTS)
    assert {row.verdict for row in outcomes["mud"].rows if row.against == NAME} == {"no peer"}
    assert outcomes["mud"].rows[-1].theirs, "the bare relay needs no installing"

    shutil.copy(ROOT / "docs" / "performance.md", tmp_path)
    publish(outcomes, tmp_path)
    page = (tmp_path / "performance.md").read_text("utf-8")
    assert all(row.work in page for row in tables.rows_of(outcomes))
    assert "## Method" in page
    drawn = "".join(etree.parse(tmp_path / "images" / "performance.svg").getroot().itertext())
    assert outcomes["chess"].rows[0].work in drawn


def test_two_checkouts_take_turns_and_what_is_a_tenth_worse_is_marked(tmp_path):
    other, turns = Checkout(tmp_path / "old", tmp_path / "old" / "python"), []

    async def part(side):
        is_other = side.server("mud").checkout == other

        async def measure(value):
            turns.append(is_other)
            await asyncio.sleep(0)
            turns.append(is_other)
            return Figure(100 if is_other else value)

        for unit, value in ("/s", 91), ("/s", 89), ("s", 109), ("s", 111):
            [figure] = await side.alternate(lambda value=value: measure(value))
            yield Row(f"{value} {unit}", unit, figure)

    async def compared():
        both = Run(tmp_path, tmp_path, rounds=2, seconds=0, is_quick=True, has_peers=False)
        return [row async for row in compare(part, other)(both)]

    rows = asyncio.run(compared())
    assert turns == [False, False, True, True] * 8
    verdicts = [(row.score, row.verdict) for row in rows]
    assert verdicts == [(0.91, "met"), (0.89, "missed"), (1.09, "met"), (1.11, "missed")]
    assert rows[1].note == "worse than old in 2 of 2 rounds"


def test_a_checkout_that_is_not_installed_is_refused(tmp_path):
    (tmp_path / ".venv").symlink_to(sys.prefix)  # it runs this checkout's code, not that one's
    with pytest.raises(ValueError, match="is not installed"):
        Checkout.at(tmp_path)


@pytest.mark.long
def test_a_quick_run_beside_this_very_checkout(tmp_path):
    if not (ROOT / ".venv").exists():
        pytest.skip("this checkout has no .venv")
    results = tmp_path / "results.json"
    options = "--beside", ROOT, "--quick", "--results", results, "chess", "reload"
    ended = run(sys.executable, "-m", "tests.bench", *options, cwd=ROOT, timeout=170)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    compared = [row.unit for row in tables.rows_of(figures.load(results)) if row.theirs]
    assert compared == ["/s", "s", "s"]
