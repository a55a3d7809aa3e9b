"""The default store: one SQLite file per service, in WAL mode."""

import os
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from proto.errors import ConfigError
from services.runtime.database import Row, StoreFailure, Values
from services.runtime.wal_lock import WalLock

_BUSY_SECONDS = 30
"""Longer than the respawn parent lets a frozen writer live."""

_CHECKPOINT_PAGES = 4000
"""Each checkpoint waits for the disk twice, so they come four times less often than usual."""

_LOG_BYTES = 32 * 1024 * 1024
"""Twice what the log reaches between checkpoints. Only readers make it grow past this."""
_WAIT_FOR_READERS_MS = 100
_INSPECT_EVERY = 0.25

_FAILURES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def has_content(file: Path) -> bool:
    try:
        return file.stat().st_size > 0
    except OSError:
        return False


def read(file: Path, table: str) -> list[Row] | None:
    """None unless the file is a readable store. One that lacks the table has no rows."""
    if not has_content(file):
        return None
    # On closing, a writer would fold a log into the file, and a reader would leave a new one.
    mode = "ro" if Path(f"{file}-wal").exists() else "rw"
    uri = f"{file.absolute().as_uri()}?mode={mode}"
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, _BUSY_SECONDS, uri=True)) as db:
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        if "formats" in tables:
            return db.execute(f"SELECT * FROM {table}").fetchall() if table in tables else []
    return None


def set_aside(file: Path, label: str) -> str | None:
    aside = file.parent / label
    parts = [part for end in ("-shm", "-wal", "") if (part := Path(f"{file}{end}")).exists()]
    for part in parts:
        aside.mkdir(mode=0o700, exist_ok=True)
        part.rename(aside / part.name)
    return str(aside / parts[-1].name) if parts else None


class Sqlite:
    def __init__(self, path: Path, *, fsync: bool = False) -> None:
        self._path = path
        self.writes = 0
        try:
            self._db = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
            self._use_wal()
            self._db.execute(f"PRAGMA synchronous = {'FULL' if fsync else 'NORMAL'}")
            self._db.execute(f"PRAGMA wal_autocheckpoint = {_CHECKPOINT_PAGES}")
            self._db.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")
            self._db.execute("SELECT count(*) FROM sqlite_master").fetchall()
            self._wal_lock = WalLock(path)
            self._opened = path.stat()
        except (sqlite3.Error, OSError) as error:
            raise ConfigError(f"Cannot open {path}: {error}.") from error
        self._next_inspection = 0.0
        self._longest_log = _LOG_BYTES

    def _use_wal(self) -> None:
        # Changing the mode of a new file does not wait for another process that does the same.
        for _ in range(100):
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY:
                    raise
                time.sleep(0.02)
            else:
                return
        raise sqlite3.OperationalError("it stays locked")

    def execute(self, sql: str, values: Values = ()) -> int:
        self.lock()
        self.writes += 1
        try:
            return self._db.execute(sql, values).rowcount
        except sqlite3.Error as error:
            raise self._explain(error) from None

    def execute_many(self, sql: str, rows: Iterable[Values]) -> None:
        if rows := list(rows):
            self.lock()
            self.writes += 1
            try:
                self._db.executemany(sql, rows)
            except sqlite3.Error as error:
                raise self._explain(error) from None

    def rows(self, sql: str, values: Values = ()) -> list[Row]:
        if "RETURNING" in sql:
            self.lock()  # a write that would otherwise commit by itself
        try:
            return self._db.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._explain(error) from None

    def row(self, sql: str, values: Values = ()) -> Row | None:
        rows = self.rows(sql, values)
        return rows[0] if rows else None

    def has_table(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)))

    def lock(self) -> None:
        if self._db.in_transaction:
            return
        if not self._wal_lock.acquire(_BUSY_SECONDS):
            raise StoreFailure(f"{self._path}: database is locked")
        try:
            # A deferred transaction would fail at once if another wrote after it first read.
            self.rows("BEGIN IMMEDIATE")
        except BaseException:
            self.rollback()
            raise

    @property
    def has_changes(self) -> bool:
        return self._db.in_transaction

    def commit(self) -> None:
        try:
            self._db.commit()  # with the automatic checkpoint, when one is due
            if self._wal_lock.is_held and (now := time.monotonic()) >= self._next_inspection:
                self._next_inspection = now + _INSPECT_EVERY
                self._check_file()
                self._bound_log()
        except sqlite3.Error as error:
            raise StoreFailure(f"{self._path}: {error}") from None
        finally:
            if not self._db.in_transaction:
                self._wal_lock.release()

    def rollback(self) -> None:
        try:
            self._db.rollback()
        finally:
            self._wal_lock.release()

    def close(self) -> None:
        self._db.close()
        self._wal_lock.close()

    def _check_file(self) -> None:
        """SQLite would go on committing to a deleted file, where no later start finds it."""
        with suppress(FileNotFoundError):
            if os.path.samestat(self._path.stat(), self._opened):
                return
        raise StoreFailure(f"{self._path}: the file has been deleted or replaced")

    def _bound_log(self) -> None:
        """An automatic checkpoint waits for no reader, so overlapping ones can starve it."""
        if self._wal_lock.log_bytes > self._longest_log:
            self._db.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
            with suppress(sqlite3.OperationalError):  # a full disk fails the next commit
                self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            self._db.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
        # A reader that stays, such as a backup, is waited for again only after more growth.
        if (size := self._wal_lock.log_bytes) > self._longest_log:
            self._longest_log = size + _LOG_BYTES // 2
        elif size <= _LOG_BYTES:
            self._longest_log = _LOG_BYTES

    def _explain(self, error: sqlite3.Error) -> Exception:
        return StoreFailure(f"{self._path}: {error}") if _code(error) in _FAILURES else error
