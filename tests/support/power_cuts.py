"""Takes a running server's store back to an earlier commit, as a power cut can."""

import os
import signal
import sqlite3
from contextlib import closing

import psutil

from tests.support.programs import eventually


class Checkpoint:
    """A service's SQLite store as it is now."""

    def __init__(self, server, service):
        self._server, self._service = server, service
        self._file, self._copy = (
            server.settings.data / f"{service}.db",
            sqlite3.connect(":memory:", check_same_thread=False),
        )
        with closing(sqlite3.connect(f"{self._file.as_uri()}?mode=ro", uri=True)) as store:
            store.backup(self._copy)

    def roll_back(self):
        """Kills the service's workers, and returns when they are back on the earlier state."""
        statuses = self._server.statuses().values()
        doomed = {
            one.name: psutil.Process(one.pid) for one in statuses if one.kind == self._service
        }
        parents = [worker.ppid() for worker in doomed.values()]
        try:
            for parent, worker in zip(parents, doomed.values(), strict=True):
                os.kill(parent, signal.SIGSTOP)  # or it would start the next worker too soon
                worker.kill()
            eventually(lambda: all(one.status() == psutil.STATUS_ZOMBIE for one in doomed.values()))
            with closing(self._copy), closing(sqlite3.connect(self._file)) as store:
                self._copy.backup(store)
        finally:
            for parent in parents:
                os.kill(parent, signal.SIGCONT)
        eventually(lambda: all(self._server.pid(name) != one.pid for name, one in doomed.items()))
