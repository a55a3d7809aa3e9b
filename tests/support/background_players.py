"""Players who keep doing one thing in the background, while a test does something to the server."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from tests.support.programs import eventually

_BREATH = 0.01


class BackgroundPlayers:
    """Calls each step with 1, 2, 3… in a thread of its own. A step that fails, fails the test."""

    def __init__(self, **steps):
        self._steps = steps
        self.done = dict.fromkeys(steps, 0)
        self._is_over = threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(len(self._steps))
        self._running = [self._pool.submit(self._repeat, name) for name in self._steps]
        return self

    def __exit__(self, failure, *_):
        self._is_over.set()
        self._pool.shutdown()
        if not failure:
            for routine in self._running:
                routine.result()

    def go_on(self, steps=5):
        """Waits until each has made this many more steps, and returns how many each has made."""
        before = dict(self.done)

        def all_have():
            for routine in self._running:
                if routine.done():
                    routine.result()
            return all(self.done[name] >= before[name] + steps for name in before)

        eventually(all_have)
        return dict(self.done)

    def _repeat(self, name):
        while not self._is_over.is_set():
            self._steps[name](self.done[name] + 1)
            self.done[name] += 1
            time.sleep(_BREATH)
