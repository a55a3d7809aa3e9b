"""The program that a server process must not outlive: honcho, or one that hosts a server.

A process learns of its parent's death by getting another parent. But honcho runs each Procfile
line from a forked copy of itself, and those copies survive its `kill -9`. So the whole line of
descent is watched, up to honcho and no further: under `nohup`, honcho outlives its own parent.
Without Linux's `/proc`, the line ends at the parent.
"""

import os
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from proto.process import logs

_FORKED_WITHOUT_EXEC = 0x40
_FORK_SERVER = b"multiprocessing.forkserver"
"""From Python 3.14 on, it stands between honcho and the copies."""


class Owner:
    """A worker that was started by hand has none, and `is_gone` stays false."""

    def __init__(self) -> None:
        self._line: list[int] = []
        self._was_gone = False
        if host := os.environ.get("TAWERNA_RESPAWN_OWNER"):
            self._line = [int(host)]
        elif logs.IS_UNDER_HONCHO:
            self._follow_to_honcho(os.getppid())

    @property
    def is_gone(self) -> bool:
        if not self._line:
            return False
        return (
            self._was_gone
            or os.getppid() != self._line[0]
            or any(_stat(child).parent != parent for child, parent in pairwise(self._line))
        )

    def _follow_to_honcho(self, copy: int) -> None:
        self._line = [copy]
        if not (found := _stat(copy)).is_fork:
            return
        self._line.append(found.parent)
        command = _command(copy)
        self._was_gone = _command(found.parent) != command  # it died while this one was starting
        if _FORK_SERVER in command:
            self._line.append(_stat(found.parent).parent)


class _Stat(NamedTuple):
    parent: int = 0
    is_fork: bool = False


def _stat(pid: int) -> _Stat:
    fields = _read(pid, "stat").rpartition(b")")[2].split()  # the name may hold anything
    return _Stat(int(fields[1]), bool(int(fields[6]) & _FORKED_WITHOUT_EXEC)) if fields else _Stat()


def _command(pid: int) -> bytes:
    return _read(pid, "cmdline")


def _read(pid: int, name: str) -> bytes:
    try:
        return Path(f"/proc/{pid}/{name}").read_bytes()
    except OSError:
        return b""
