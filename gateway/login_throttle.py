"""Slows the guessing of passwords from one address, and spares the others who share it.

Every attempt is paid for before it is tried, and a right one gets its token back. So neither
guessing in parallel nor hanging up early is faster than the bucket. A name that has already failed
must leave a few tokens in it, and with those a neighbour logs in at once.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from proto.quotas import Bucket
from proto.text import names

RESERVE = 3
_MOST_NAMES = 1000


class LoginThrottle:
    def __init__(self, failures: Bucket) -> None:
        self._failures = failures
        self._strikes: dict[str, int] = {}
        """For each name, the attempts since its last right one. Waiting ones count too."""
        self._queues = [asyncio.Lock() for _ in range(RESERVE + 1)]
        """By how many tokens their attempts must leave."""
        self._trying = asyncio.Lock()

    @property
    def is_idle(self) -> bool:
        return self._failures.is_full and not any(queue.locked() for queue in self._queues)

    @asynccontextmanager
    async def attempt(self, name: str) -> AsyncIterator[None]:
        """Waits for its turn. The attempt has failed if the block raises."""
        key = names.key(name)[: names.LONGEST]
        reserve = self._strike(key)
        async with self._queues[reserve]:
            while True:
                async with self._trying:
                    if not (wait := self._failures.seconds_until(reserve + 1)):
                        self._failures.take()
                        yield
                        self._failures.give_back()
                        self._strikes.pop(key, None)
                        return
                await asyncio.sleep(wait)

    def _strike(self, key: str) -> int:
        """Returns the tokens that this attempt must leave."""
        if self.is_idle:
            self._strikes.clear()
        earlier = self._strikes.pop(key, 0)
        self._strikes[key] = earlier + 1
        if len(self._strikes) > _MOST_NAMES:
            del self._strikes[next(iter(self._strikes))]
        return min(earlier, RESERVE)
