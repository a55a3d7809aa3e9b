"""Tells apart the gateways that run under one name: the one that accepts, and those that drain."""

import os
import time
from contextlib import suppress
from itertools import count

from proto.errors import ConfigError
from proto.messages.processes import GATEWAYS, SLOT_MARK
from proto.process import folder
from proto.process.lifecycle import Process


class Slot:
    """The lowest number that no living gateway of this name holds. Each has links of its own."""

    def __init__(self, process: Process) -> None:
        self._process, self._data = process, process.settings.data
        self.number = next(n for n in count() if self._lock(n) is not None)
        self.name = self._name_of(self.number)
        self.boot = self._next_boot()
        locks = self._data.glob(f"run/{process.name}{SLOT_MARK}*.lock")
        self._older = {int(file.stem.rpartition(SLOT_MARK)[2]) for file in locks} - {self.number}

    def predecessors(self) -> tuple[str, ...]:
        """The names of the older gateways that still run. The kernel frees a dead one's lock."""
        self._older = set(filter(self._is_taken, self._older))
        return tuple(map(self._name_of, sorted(self._older)))

    def _name_of(self, number: int) -> str:
        return GATEWAYS + self._process.holder + (f"{SLOT_MARK}{number}" if number else "")

    def _lock(self, number: int) -> int | None:
        return folder.lock(self._data, f"{self._process.name}{SLOT_MARK}{number}")

    def _is_taken(self, number: int) -> bool:
        with suppress(ConfigError):  # out of descriptors, which says nothing of that gateway
            if (lock := self._lock(number)) is not None:
                os.close(lock)
                return False
        return True

    def _next_boot(self) -> int:
        """Rises even if the clock is set back (the file) or the file is lost (the clock)."""
        file = self._data / "run" / f"{self._process.name}.boot"
        last = 0
        with suppress(OSError, ValueError):
            last = int(file.read_text())
        boot = max(last + 1, time.time_ns() // 1_000_000)
        with suppress(OSError):  # a full disk
            file.write_text(str(boot))
        return boot
