"""`python -m tests.bench.publish`: puts the benchmark's results into the manual."""

import re
from pathlib import Path

import click

from tests.bench import capacity, chart, figures, tables
from tests.bench.parts import GROUPS, PARTS, growth
from tests.support.programs import ROOT

CACHE = ROOT / ".bench_cache"
RESULTS = CACHE / "results.json"


def _replace(page, mark, block):
    marked = rf"(?s)(?<=<!-- {mark} -->\n).*(?=<!-- end of {mark} -->)"
    page.write_text(re.sub(marked, lambda _: f"\n{block}\n\n", page.read_text("utf-8")), "utf-8")


def publish(outcomes, docs):
    """The excesses have a table of their own. Either table stays if it has no results."""
    page = docs / "performance.md"
    if excesses := {name: one for name, one in outcomes.items() if name in GROUPS["excess"]}:
        _replace(page, "excess", tables.excess_markdown(excesses))
    if not (outcomes := {name: one for name, one in outcomes.items() if name not in excesses}):
        return
    _replace(page, "figures", f"{tables.markdown(outcomes)}\n\n{capacity.markdown(outcomes)}")
    of_peers = {n: one for n, one in outcomes.items() if PARTS[n].__module__ != growth.__name__}
    (docs / "images").mkdir(exist_ok=True)
    drawing = chart.draw([row for row in tables.rows_of(of_peers) if row.theirs])
    (docs / "images" / "performance.svg").write_text(drawing, "utf-8")


@click.command()
@click.argument("results", default=RESULTS, type=click.Path(exists=True, path_type=Path))
def main(results):
    """Rewrite the tables in docs/performance.md, and its chart, from RESULTS."""
    publish(figures.load(results), ROOT / "docs")
    click.echo("Wrote docs/performance.md and docs/images/performance.svg.")


if __name__ == "__main__":
    main()
