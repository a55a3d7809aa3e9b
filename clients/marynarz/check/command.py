"""The command line of `marynarz check`."""

import asyncio
import dataclasses
import json
import re
import shlex
from functools import partial
from pathlib import Path

import click

from clients.marynarz.check.grading import FAILED, PASSED, SKIPPED, Verdict, grade
from clients.marynarz.check.scenarios import SCENARIOS
from clients.marynarz.programs import batch
from clients.marynarz.programs.launcher import Launcher
from clients.marynarz.programs.roster import entries
from proto import settings

_LINES_SHOWN = 12
_MARKS = {PASSED: ("ok  ", "green"), FAILED: ("FAIL", "red"), SKIPPED: ("skip", "yellow")}


@click.command()
@click.argument("command", nargs=-1, metavar="[-- COMMAND...]")
@batch.shared_options
def check(
    command: tuple[str, ...],
    roster: Path | None,
    encoding: str,
    port: int | None,
    start_timeout: float,
    jobs: int | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Grade a client against the protocol. Exits with 1 if it fails.

    {host} and {port} in COMMAND are filled in. Commands run with your own rights.

    \b
      marynarz check -- python3 bot.py {host} {port}
      marynarz check --roster class.csv --csv
    """
    batch.one_format(as_json, as_csv)
    clients = entries([_shell_line(command)] if command else [], roster, encoding)
    if not clients:
        raise click.UsageError("Give a command after --, or --roster.")
    deadline = settings.load().marynarz_timeout

    async def grade_all() -> list[list[Verdict]]:
        async with Launcher(port, start_timeout) as launcher:
            at_once = 1 if port else jobs or batch.CORES
            grade_one = partial(grade, launcher=launcher, deadline=deadline)
            return await batch.run_all(grade_one, clients, at_once, "Clients")

    grades = dict(zip((client.name for client in clients), asyncio.run(grade_all()), strict=True))
    passed = sum(not _failures(verdicts) for verdicts in grades.values())
    if as_json:
        _print_json(grades)
    elif as_csv:
        _print_csv(grades)
    else:
        for name, verdicts in grades.items():
            _print_report(name, verdicts)
        if len(grades) > 1:
            click.echo(f"{passed} of {len(grades)} clients passed.")
    if passed < len(grades):
        raise click.exceptions.Exit(1)


def _shell_line(words: tuple[str, ...]) -> str:
    """A single argument is taken as a whole shell command."""
    return words[0] if len(words) == 1 else re.sub(r"'(\{\w+\})'(?= |$)", r"\1", shlex.join(words))


def _failures(verdicts: list[Verdict]) -> list[Verdict]:
    return [verdict for verdict in verdicts if verdict.result == FAILED]


def _print_report(name: str, verdicts: list[Verdict]) -> None:
    click.secho(name, bold=True)
    for scenario, verdict in zip(SCENARIOS, verdicts, strict=True):
        mark, colour = _MARKS[verdict.result]
        click.echo(f"  {click.style(mark, fg=colour)}  {scenario.name:<15} {scenario.title}")
    for verdict in _failures(verdicts):
        click.echo(f"\n  In {verdict.scenario}, the client {verdict.mistake}.")
        # A mistake that the plain game shows too has nothing to do with this scenario.
        if verdict is verdicts[0] or verdict.mistake != verdicts[0].mistake:
            _explain(verdict)
    click.echo("\n  Failed.\n" if _failures(verdicts) else "  Passed.\n")


def _explain(verdict: Verdict) -> None:
    numbered = [f"{number:>7} {line}" for number, line in enumerate(verdict.transcript, 1)]
    if numbered:
        numbered[-1] += click.style("    <-- here", fg="red")
    for line in numbered[-_LINES_SHOWN:]:
        click.echo(line)
    if verdict.output:
        click.echo("\n    | ".join(["  It printed:", *verdict.output]))
    if verdict.hint:
        click.echo(click.wrap_text(verdict.hint, 90, "  Hint: ", "  "))


def _print_json(grades: dict[str, list[Verdict]]) -> None:
    clients = [
        {
            "name": name,
            "passed": not _failures(verdicts),
            "scenarios": [dataclasses.asdict(verdict) for verdict in verdicts],
        }
        for name, verdicts in grades.items()
    ]
    click.echo(json.dumps({"clients": clients}, indent=2))


def _print_csv(grades: dict[str, list[Verdict]]) -> None:
    rows: list[list[object]] = [["name", "score", *(s.name for s in SCENARIOS), "first_mistake"]]
    for name, verdicts in grades.items():
        results = [verdict.result for verdict in verdicts]
        mistake = next((verdict.mistake for verdict in _failures(verdicts)), "")
        rows.append([name, results.count(PASSED), *results, mistake])
    batch.print_csv(rows)
