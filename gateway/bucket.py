"""A token bucket."""

import time


class Bucket:
    __slots__ = ("_at", "_rate", "_size", "_tokens")

    def __init__(self, rate: float, size: float) -> None:
        self._rate, self._size = rate, size
        self._tokens, self._at = size, time.monotonic()

    @property
    def tokens(self) -> float:
        now = time.monotonic()
        self._tokens = min(self._size, self._tokens + (now - self._at) * self._rate)
        self._at = now
        return self._tokens

    @property
    def is_full(self) -> bool:
        return self.tokens >= self._size

    def take(self) -> float:
        """Takes a token, on credit if need be. Returns the seconds until that debt is paid."""
        self._tokens = self.tokens - 1
        return max(0.0, -self._tokens / self._rate)

    def give_back(self) -> None:
        self._tokens = min(self._size, self.tokens + 1)

    def seconds_until(self, tokens: float) -> float:
        """Until it holds so many."""
        return max(0.0, (tokens - self.tokens) / self._rate)
