"""Turns a handler that never returns into an exception, which the shard treats as a fault.

It counts CPU time, so a busy machine does not trip it. A process that hangs without using the
CPU is left to the respawn parent.
"""

import signal

CPU_SECONDS = 2.0


class Hung(Exception):
    pass


class Watchdog:
    def __init__(self) -> None:
        self.job: object = None
        """Set to a new object for each piece of service code, and to None between steps."""
        self._seen: object = None

    def arm(self, seconds: float = CPU_SECONDS) -> None:
        signal.signal(signal.SIGVTALRM, self._check)
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)

    def disarm(self) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def _check(self, *_: object) -> None:
        seen, self._seen = self._seen, self.job
        if seen is not None and seen is self.job:
            raise Hung
