"""Who pays for what a user causes, and the token buckets that count it. See docs/limits.md.

A *payer* is an account, or the address of those who have none. A *spender* is one of a payer's
connections, or one kind of its requests.
"""

import time
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from proto.messages.callers import Caller, Role

Key = TypeVar("Key", bound=Hashable)

Payer = str
NOBODY: Payer = ""
"""Is never charged: the server itself, and Marynarz's bots."""
ADDRESS_SHARE = 4
"""An address may spend as fast as this many accounts, because a class of guests shares one."""

LONG_MESSAGE = 1024
"""In bytes. One that is this long is paced for its readers, who share one copy of it."""

_ADDRESS = "address:"
_LARGE_CHARGE = 0.5
_MOST_DEBT = 300.0
"""Both in seconds of a bucket's refill."""


def payer_of(caller: Caller) -> Payer:
    if caller.account:
        return f"account:{caller.account}"
    return _ADDRESS + caller.address if caller.address and caller.role < Role.SERVER else NOBODY


def is_address(payer: Payer) -> bool:
    return payer.startswith(_ADDRESS)


class Bucket:
    """A token bucket."""

    __slots__ = ("_at", "_clock", "_rate", "_size", "_tokens")

    def __init__(
        self, rate: float, size: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._rate, self._size, self._clock = rate, size, clock
        self._tokens, self._at = size, clock()

    @property
    def tokens(self) -> float:
        now = self._clock()
        tokens = self._tokens + (now - self._at) * self._rate
        self._tokens, self._at = tokens if tokens < self._size else self._size, now
        return self._tokens

    @property
    def is_full(self) -> bool:
        return self.tokens >= self._size

    @property
    def debt(self) -> float:
        """The seconds until all that was taken on credit is paid."""
        return self.seconds_until(0)

    def seconds_until(self, tokens: float) -> float:
        """Until it holds so many."""
        return max(0.0, (tokens - self.tokens) / self._rate)

    def give_back(self) -> None:
        self._tokens = min(self._size, self.tokens + 1)

    def take(self, amount: float = 1) -> float:
        """Takes tokens, on credit if need be. Returns the `debt`."""
        self._tokens = tokens = self.tokens - amount
        return 0.0 if tokens >= 0 else -tokens / self._rate

    def charge(self, amount: float) -> float:
        """Takes tokens from a bucket that several share. Returns how long this spender must wait.

        A large charge waits out the whole debt, and a small one a part in proportion to its size.
        The debt then settles where all of them together spend at the bucket's rate, and a modest
        spender beside greedy ones hardly waits.
        """
        if not (debt := self.take(amount)):
            return 0.0
        cost = amount / self._rate
        if debt > max(_MOST_DEBT, cost):  # so that a flood is not paid off for hours after its end
            debt = max(_MOST_DEBT, cost)
            self._tokens = -debt * self._rate
        return debt * min(1.0, cost / _LARGE_CHARGE)


class Buckets(dict[Key, Bucket], Generic[Key]):
    """Makes each key's bucket at its first use, and forgets the full ones as it grows."""

    def __init__(self, new: Callable[[Key], Bucket]) -> None:
        self._new, self._sweep_at = new, 1024

    def __missing__(self, key: Key) -> Bucket:
        if len(self) >= self._sweep_at:
            for full in [known for known, bucket in self.items() if bucket.is_full]:
                del self[full]
            self._sweep_at = max(1024, 2 * len(self))
        self[key] = bucket = self._new(key)
        return bucket


def budgets(
    rate: float, size: float, clock: Callable[[], float] = time.monotonic
) -> Buckets[Payer]:
    """A bucket for each payer. The figures are an account's."""

    def new(payer: Payer) -> Bucket:
        share = ADDRESS_SHARE if is_address(payer) else 1
        return Bucket(share * rate, share * size, clock)

    return Buckets(new)
