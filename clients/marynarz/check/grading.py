"""Runs a client through the scenarios."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from clients.marynarz.check.referee import Gone, Mistake, Referee
from clients.marynarz.check.scenarios import FEWER_PLAYERS, SCENARIOS, Scenario
from clients.marynarz.programs.launcher import ExitReport, Launcher, Program
from clients.marynarz.programs.roster import Entry

PASSED, FAILED, SKIPPED = "passed", "failed", "skipped"


@dataclass
class Verdict:
    scenario: str
    result: str
    mistake: str = ""
    hint: str = ""
    transcript: list[str] = field(default_factory=list)
    """Up to the line at fault."""
    output: list[str] = field(default_factory=list)


async def grade(entry: Entry, launcher: Launcher, deadline: float) -> list[Verdict]:
    """A client that cannot answer once in the first scenario would fail them all the same way."""
    skipped = [Verdict(scenario.name, SKIPPED) for scenario in SCENARIOS[1:]]
    if entry.problem:
        hint = "Correct its row in the roster."
        return [Verdict(SCENARIOS[0].name, FAILED, entry.problem, hint), *skipped]
    first, *others = (_Trial(entry, launcher, scenario, deadline) for scenario in SCENARIOS)
    verdict = await first.run()
    if not first.has_answered:
        return [verdict, *skipped]
    if launcher.has_fixed_port:
        return [verdict, *[await trial.run() for trial in others]]
    return [verdict, *await asyncio.gather(*(trial.run() for trial in others))]


class _Trial:
    def __init__(
        self, entry: Entry, launcher: Launcher, scenario: Scenario, deadline: float
    ) -> None:
        self._deadline = deadline
        self._entry, self._launcher, self._scenario = entry, launcher, scenario
        self._referee: Referee | None = None

    @property
    def has_answered(self) -> bool:
        return bool(self._referee and self._referee.answers)

    async def run(self) -> Verdict:
        program = await self._launcher.start(self._entry, SCENARIOS.index(self._scenario))
        mistake: Mistake | None = None
        try:
            await self._play(program)
        except Mistake as found:
            mistake = found
        ending = await program.stop(self._deadline if isinstance(mistake, Gone) else 0)
        if not (mistake := self._judge(mistake, ending)):
            return Verdict(self._scenario.name, PASSED)
        transcript = list(self._referee.connection.transcript) if self._referee else []
        return Verdict(
            self._scenario.name,
            FAILED,
            mistake.what,
            mistake.hint,
            transcript,
            ending.last_words(12),
        )

    async def _play(self, program: Program) -> None:
        referee = await self._log_in(program)
        await referee.play()
        referee.connection.close()
        try:
            # It may exit, or come back for another game.
            await asyncio.wait_for(program.connection(), self._deadline)
        except TimeoutError:
            raise Mistake(
                f"was still running {self._deadline:g} s after KONIEC",
                "Exit on KONIEC, and when a read finds the connection closed.",
            ) from None

    async def _log_in(self, program: Program) -> Referee:
        """Some clients try the port once before they connect for good."""
        seconds = self._launcher.start_seconds
        latest = asyncio.get_running_loop().time() + seconds
        mistake = Mistake("never connected", self._connecting_hint())
        with suppress(TimeoutError):
            while True:
                async with asyncio.timeout_at(latest):
                    if not (connection := await program.connection()):
                        break
                self._referee = Referee(self._scenario, connection, self._deadline)
                try:
                    await self._referee.hear_login(seconds)
                except Gone as gone:
                    mistake = gone
                else:
                    return self._referee
        raise mistake

    def _connecting_hint(self) -> str:
        if self._entry.is_told_the_port or self._launcher.has_fixed_port:
            return "Check the command, and the host and port that it connects to."
        return "Put {host} and {port} in the command, or name its hard-coded port with --port."

    def _judge(self, mistake: Mistake | None, ending: ExitReport) -> Mistake | None:
        if ending.status:
            if mistake is None:
                hint = f"It failed on the last result lines or on KONIEC. {FEWER_PLAYERS}"
                return Mistake(f"{ending.describe()} at the end of the game", hint)
            return Mistake(f"{mistake.what}, and {ending.describe()}", mistake.hint)
        is_done = self._referee and self._referee.is_result_known
        return None if isinstance(mistake, Gone) and is_done else mistake
