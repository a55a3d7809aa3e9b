"""A histogram of durations, small enough to travel in every status."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from math import inf

BOUNDS = (0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, inf)
"""The longest duration, in seconds, that each bucket counts."""


class Timings:
    def __init__(self) -> None:
        self.counts = [0] * len(BOUNDS)
        self.total = 0.0

    def add(self, seconds: float) -> None:
        self.counts[bisect_left(BOUNDS, seconds)] += 1
        self.total += seconds


def percentile(counts: Sequence[int], share: float) -> float | None:
    """The bound that this share of the durations stays within; None if there are none."""
    running = list(accumulate(counts))
    return BOUNDS[bisect_left(running, share * running[-1])] if any(counts) else None
