"""Keeps a running process on the version that it started with, while a new one is installed.

What is too slow to load at the start is registered with `preload`, and loaded a moment later.
After `guard`, importing anything else that has changed on disk fails, so versions never mix.
"""

import importlib
import logging
import math
import sys
import time
import zlib
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

log = logging.getLogger(__name__)

_ROOT = Path(__file__).parents[2]
_waiting: deque[Callable[[], object]] = deque()
_started = math.inf


def preload(*loaders: Callable[[], object]) -> None:
    """Each loader keeps what it loads, as a cached function does."""
    _waiting.extend(loaders)


def preload_modules(*names: str) -> None:
    """For modules that are imported inside a function, by Tawerna or by a library."""
    preload(*(partial(importlib.import_module, name) for name in names))


def preload_next() -> None:
    """One at a time, so that a process that is already serving pauses only briefly."""
    if _waiting:
        try:
            _waiting.popleft()()
        except (ImportError, OSError) as error:
            log.warning("%s", error)


def preload_all() -> None:
    while _waiting:
        _waiting.popleft()()


def is_preloaded() -> bool:
    return not _waiting


def guard() -> None:
    global _started
    _started = time.time()
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Guard)


def _has_changed(file: Path) -> bool:
    """An installer can preserve the mtime, but not the ctime of the file or of its folder.

    The file's ctime alone proves nothing: a hard link to it, as uv or a backup makes, changes it.
    """
    found = file.stat()
    return _is_recent(found.st_ctime) and (
        _is_recent(found.st_mtime) or _is_recent(file.parent.stat().st_ctime)
    )


def _is_recent(moment: float) -> bool:
    """A time in the future means that the clock was set back."""
    return _started < moment <= time.time()


class _Guard:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None  # installing Tawerna does not touch it
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and _has_changed(Path(spec.origin)):
            raise ImportError(f"{spec.origin} has changed since this process started. Restart it.")
        return spec


def fingerprint() -> str:
    """Equal wherever the same server code is installed, even between releases."""
    checksum = 0
    for package in ("gateway", "proto", "services"):
        for file in sorted((_ROOT / package).rglob("*")):
            if file.suffix in (".py", ".sql") and not file.name.startswith("."):
                checksum = zlib.crc32(bytes(file.relative_to(_ROOT)) + file.read_bytes(), checksum)
    return f"{checksum:08x}"
