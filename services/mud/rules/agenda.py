"""A zone's timer queue, in game time. An idle zone costs nothing between two entries."""

import heapq
import itertools
import math
from collections.abc import Callable
from typing import Any, TypeVar

Subject = TypeVar("Subject")
_Job = tuple[Callable[[Any], None], Any]


class Agenda:
    def __init__(self, now: float) -> None:
        self.now = now
        self._due: dict[_Job, float] = {}
        self._heap: list[tuple[float, int, _Job]] = []
        self._order = itertools.count()

    @property
    def next_time(self) -> float | None:
        return self._heap[0][0] if self._heap else None

    def plan(self, latest: float, action: Callable[[Subject], None], subject: Subject) -> None:
        """Only the earliest plan of an action and subject is kept, so the action may run early."""
        job = action, subject
        if latest < self._due.get(job, math.inf):
            self._due[job] = latest
            heapq.heappush(self._heap, (latest, next(self._order), job))

    def run_until(self, end: float) -> None:
        while self._heap and self._heap[0][0] <= end:
            time, _, job = heapq.heappop(self._heap)
            if self._due.get(job) == time:
                del self._due[job]
                self.now = max(self.now, time)
                job[0](job[1])
        self.now = end
