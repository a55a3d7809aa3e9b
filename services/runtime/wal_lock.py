"""Keeps one connection's checkpoint apart from the writes and checkpoints of all the others.

SQLite from 3.7.0 to 3.51.2, except the backports 3.44.6 and 3.50.7, has the "WAL-reset bug": if
one connection starts the write-ahead log anew just as another begins a checkpoint, a later
checkpoint skips committed pages. SQLite's own write lock does not prevent it, because a commit
releases that lock before its automatic checkpoint. This lock is held until the commit returns.
The checkpoint on closing needs none: SQLite runs it only with no other connection open.

It is an `flock`, so it ends with its holder, and it also holds between threads. It is taken on the
log itself, which is one file for as long as any connection is open. The database and its `-shm`
would not do: closing a descriptor of either drops SQLite's POSIX locks on it.
"""

import fcntl
import os
import time
from pathlib import Path

_FIRST_PAUSE, _LONGEST_PAUSE = 0.0002, 0.005


class WalLock:
    def __init__(self, database: Path) -> None:
        """The caller's connection must have read from the database, which creates the log."""
        self._log = Path(f"{database.resolve()}-wal").open("rb", buffering=0)  # noqa: SIM115
        self._descriptor = self._log.fileno()
        self.is_held = False

    @property
    def log_bytes(self) -> int:
        return os.fstat(self._descriptor).st_size

    def acquire(self, seconds: float) -> bool:
        """Polls, because `flock` has no time limit and its holder may be suspended."""
        pause = _FIRST_PAUSE
        while not self.is_held:
            try:
                fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if seconds <= 0:
                    return False
                time.sleep(pause)
                seconds, pause = seconds - pause, min(2 * pause, _LONGEST_PAUSE)
            else:
                self.is_held = True
        return True

    def release(self) -> None:
        if self.is_held:
            self.is_held = False
            fcntl.flock(self._descriptor, fcntl.LOCK_UN)

    def close(self) -> None:
        self.is_held = False
        self._log.close()
