"""Copies from SQLite, and what is done to any copy before a server starts on it."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from proto.errors import ConfigError
from proto.messages.processes import GATEWAYS
from services.runtime.delivery_store import RESTORED_BOOT
from services.runtime.migrate import folder_of, migrate
from services.runtime.sqlite import Sqlite

_PAUSE = 0.25
"""The longest that the other services wait for one whose worker is stuck in a write."""
_ATTEMPTS = 100


def files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.db"))


def opened(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(file, timeout=_PAUSE, isolation_level=None))


def snapshot(data: Path, target: Path) -> None:
    with ExitStack() as stack:
        readers = {file: stack.enter_context(opened(file)) for file in files(data)}
        if not any(_begin_together(readers) for _ in range(_ATTEMPTS)):
            raise ConfigError(f"A database in {data} stays locked.")
        for file, reader in readers.items():
            with opened(target / file.name) as copy:
                reader.backup(copy)


def _begin_together(readers: dict[Path, sqlite3.Connection]) -> bool:
    """Locks out every writer, but only until each reader has started its snapshot."""
    with ExitStack() as stack:
        writers = [stack.enter_context(opened(file)) for file in readers]
        try:
            for writer in writers:
                writer.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            return False
        for reader in readers.values():
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM sqlite_master").fetchall()
    return True


def bring_up_to_date(file: Path) -> None:
    with closing(Sqlite(file)) as db:
        migrate(db, file.stem, folder_of(file.stem))


def forget_processes(file: Path) -> None:
    """The workers and gateways that the copy knows are gone, so nobody should wait for them."""
    with closing(Sqlite(file)) as db:
        db.execute("DELETE FROM workers")
        db.execute("UPDATE shards SET holder = NULL")
        db.execute("UPDATE links SET boot = ? WHERE peer LIKE ?", (RESTORED_BOOT, f"{GATEWAYS}%"))
        db.commit()
