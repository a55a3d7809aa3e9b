"""Gathers small jobs, so that what they send shares one batch and one commit."""

import asyncio
from collections.abc import Callable

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0
_PAUSE_PER_JOB = 0.001


class Batcher:
    """Runs a job at once when idle. After a run it pauses, and longer after more jobs."""

    def __init__(self) -> None:
        self._jobs: dict[Callable[[], None], None] = {}
        self._is_scheduled = False

    def add(self, job: Callable[[], None]) -> None:
        """A job that is already waiting runs only once."""
        self._jobs[job] = None
        if not self._is_scheduled:
            self._is_scheduled = True
            asyncio.get_running_loop().call_soon(self._run)

    def _run(self) -> None:
        jobs, self._jobs = self._jobs, {}
        self._is_scheduled = bool(jobs)
        if jobs:
            pause = min(max(_SHORTEST_PAUSE, len(jobs) * _PAUSE_PER_JOB), _LONGEST_PAUSE)
            asyncio.get_running_loop().call_later(pause, self._run)
        for job in jobs:
            job()
