"""Charges each payer for the work that it causes in a worker, and says who must wait.

Work is counted in seconds: the CPU time of handlers and of their slow tasks, and an estimate of
what the gateways will spend on the output. None of it is stored, so a restart forgives all debts.
"""

from collections.abc import Callable, Hashable, Iterable

from proto.messages.delivery import Conn
from proto.quotas import NOBODY, Bucket, Buckets, Payer, budgets
from services.runtime.background import Task

WORK_PER_SECOND, WORK_AT_ONCE = 0.125, 1.0
WORK_PER_TURN = 0.01
"""The rest of a payer's burst waits for the next turn, so that others' messages go in between."""
BYTES_PER_WORK = 64 * 1024 * 1024
"""Of output, counted for each of its readers."""
DELIVERY_BYTES = 256
"""What a delivery costs besides its length."""
READER_BYTES_PER_SECOND = 512 * 1024
"""Of long messages to one connection, from all senders together."""
LONGEST_CREDIT = 10.0
"""A deeper debt, in seconds, holds all of a payer's spenders, so new connections gain nothing."""
_NEXT_TURN = 0.001


class Meter:
    def __init__(self, cpu_time: Callable[[], float] | None) -> None:
        """Without a clock it charges nobody."""
        self.cpu_time = cpu_time
        self.output_bytes = 0
        """Of the job in hand."""
        self._now = 0.0
        self._work = budgets(WORK_PER_SECOND, WORK_AT_ONCE, lambda: self._now)
        self._readers = Buckets[Conn](
            lambda _: Bucket(READER_BYTES_PER_SECOND, READER_BYTES_PER_SECOND, lambda: self._now)
        )
        self._held_until: dict[Hashable, float] = {}
        """Of spenders, and of whole payers."""
        self._held_in_turn: list[Hashable] = []
        self._work_in_turn: dict[Payer, float] = {}
        self._next_sweep = 0.0
        self._payer, self._started = NOBODY, 0.0
        self._spender: Hashable = None

    def begin_turn(self, now: float) -> None:
        self._now = now
        self._work_in_turn.clear()
        self._held_in_turn.clear()
        if self._held_until and now >= self._next_sweep:
            self._next_sweep = now + 1
            self._held_until = {key: at for key, at in self._held_until.items() if at > now}

    def repeat_turn(self) -> None:
        """After a rollback. The charges stay, but no job waits for its own first attempt."""
        self.stop()
        for key in self._held_in_turn:
            self._held_until.pop(key, None)
        self.begin_turn(self._now)

    def wait(self, payer: Payer, spender: Hashable) -> float:
        """The seconds until the spender's next job may run."""
        if held := self._held_until:
            until = max(held.get(spender, self._now), held.get(payer, self._now))
            if until > self._now:
                return max(until - self._now, _NEXT_TURN)
        return _NEXT_TURN if self._work_in_turn.get(payer, 0.0) >= WORK_PER_TURN else 0.0

    def start(self, payer: Payer, spender: Hashable) -> None:
        """A job that fails is stopped only after the rollback, and so pays for that too."""
        if payer and self.cpu_time:
            self._payer, self._spender, self.output_bytes = payer, spender, 0
            self._started = self.cpu_time()

    def stop(self) -> None:
        if (payer := self._payer) and self.cpu_time:
            self._payer = NOBODY
            work = self.cpu_time() - self._started + self.output_bytes / BYTES_PER_WORK
            self._work_in_turn[payer] = self._work_in_turn.get(payer, 0.0) + work
            self._charge(payer, self._spender, work)

    def charge_task(self, payer: Payer, spender: Hashable, task: Task) -> None:
        if payer and self.cpu_time:
            self._charge(payer, spender, task.cpu_seconds)
            task.cpu_seconds = 0.0

    def _charge(self, payer: Payer, spender: Hashable, work: float) -> None:
        bucket = self._work[payer]
        if wait := bucket.charge(work):
            self._hold(spender, wait)
            self._hold(payer, bucket.debt - LONGEST_CREDIT)

    def charge_readers(self, readers: Iterable[Conn], size: int) -> None:
        """The sender of a long message waits for its busiest reader, whether or not she reads."""
        if self._payer:
            sender = self._spender
            waits = [self._readers[conn].charge(size) for conn in readers if conn != sender]
            self._hold(sender, max(waits, default=0.0))

    def _hold(self, key: Hashable, seconds: float) -> None:
        if seconds > 0 and self._now + seconds > self._held_until.get(key, self._now):
            self._held_until[key] = self._now + seconds
            self._held_in_turn.append(key)
