"""The data folder: its privacy, its locks, and where its bus sockets live."""

import fcntl
import os
import stat
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from proto.errors import ConfigError

_LONGEST_SOCKET_FOLDER = 90  # a socket's whole path ends at 107 bytes, and at 103 on macOS


def prepare(data: Path) -> None:
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        (data / "run").mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ConfigError(f"Cannot use {data} as the data folder: {error.strerror}.") from None


def lock(data: Path, process: str) -> int | None:
    """Claims a process name such as `mud.2`. Returns the descriptor to keep, or None if taken."""
    prepare(data)
    try:
        descriptor = os.open(data / "run" / f"{process}.lock", os.O_CREAT | os.O_RDWR, 0o600)
    except OSError as error:
        raise ConfigError(f"Cannot use {data} as the data folder: {error.strerror}.") from None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor


@contextmanager
def stopped(data: Path) -> Iterator[None]:
    """Makes sure that no process runs in the data folder, and that no server starts meanwhile."""
    with ExitStack() as stack:
        for name in {"broker.1", *(file.stem for file in data.glob("run/*.lock"))}:
            if (held := lock(data, name)) is None:
                raise ConfigError(f"A server is running in {data}. Stop it first.")
            stack.callback(os.close, held)
        yield


def is_first_failure(data: Path, since: float) -> bool:
    """Notes that a process could not start. False if another has done so since that time."""
    with suppress(OSError), (data / "run" / "failed").open("a+") as note:
        fcntl.flock(note, fcntl.LOCK_EX)
        note.seek(0)
        with suppress(ValueError):
            if since <= float(note.read()) <= time.time():
                return False
        note.truncate(0)
        note.write(str(time.time()))
    return True


def site(data: Path) -> str:
    """Tells this folder's processes from those of the same name on other machines."""
    link = data / "run" / "site"
    if not link.is_symlink():
        prepare(data)
        try:
            link.symlink_to(os.urandom(4).hex())  # written and published in one atomic call
        except FileExistsError:
            return site(data)
    return link.readlink().name


def sockets(data: Path) -> Path:
    """A folder for the ipc sockets that only the owner can enter."""
    folder = data.resolve() / "run"
    if len(bytes(folder)) <= _LONGEST_SOCKET_FOLDER:
        return folder
    # Not TMPDIR, which may differ between the server's shell and the administrator's.
    short = Path(f"/tmp/tawerna-{os.getuid()}-{zlib.crc32(bytes(folder)):08x}")
    short.mkdir(mode=0o700, exist_ok=True)
    found = short.lstat()
    if found.st_uid != os.getuid() or found.st_mode & 0o077 or not stat.S_ISDIR(found.st_mode):
        raise ConfigError(f"{short} is not a private folder. Remove it, or shorten TAWERNA_DATA.")
    return short
