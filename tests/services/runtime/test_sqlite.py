"""The lock that keeps checkpoints apart from writes, and the size of the write-ahead log."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from services.runtime import sqlite
from services.runtime.database import StoreFailure
from services.runtime.sqlite import Sqlite
from services.runtime.wal_lock import WalLock

# In the `-shm` file, SQLite locks these bytes while it writes and while it checkpoints.
WATCH_LOCKS = """
import fcntl, select, sys
from pathlib import Path
from services.runtime.wal_lock import WalLock
WRITER, CHECKPOINTER = 120, 121
file, overlaps, looks = Path(sys.argv[1]), 0, 0
lock, index = WalLock(file), open(f"{file}-shm", "r+b")
print(flush=True)
while not select.select([sys.stdin], [], [], 0.0001)[0]:
    assert lock.acquire(30)
    looks += 1
    try:
        fcntl.lockf(index, fcntl.LOCK_EX | fcntl.LOCK_NB, 2, WRITER)
        fcntl.lockf(index, fcntl.LOCK_UN, 2, WRITER)
    except OSError:
        overlaps += 1
    lock.release()
print(overlaps, looks)
"""
HOLD = """
import sys
from pathlib import Path
from services.runtime.sqlite import Sqlite
db = Sqlite(Path(sys.argv[1]))
db.execute("INSERT INTO t VALUES ('never committed')")
print(flush=True)
input()
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "game.db"


@pytest.fixture
def db(file):
    with closing(Sqlite(file)) as opened:
        opened.execute("CREATE TABLE t (a)")
        opened.commit()
        yield opened


def started(script, file):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = subprocess.Popen([sys.executable, "-c", script, file], **pipes)
    process.stdout.readline()
    return process


def write(db, size):
    db.execute("DELETE FROM t")
    db.execute("INSERT INTO t VALUES (?)", (os.urandom(size),))
    db.commit()


def test_no_write_or_checkpoint_runs_while_another_holds_the_lock(file, db, monkeypatch):
    monkeypatch.setattr(sqlite, "_CHECKPOINT_PAGES", 10)

    def work(_):
        with closing(Sqlite(file)) as own:
            for _ in range(30):
                write(own, 50_000)

    with started(WATCH_LOCKS, file) as watcher:
        with ThreadPoolExecutor() as pool:
            list(pool.map(work, range(3)))
        overlaps, looks = map(int, watcher.communicate()[0].split())
    assert (overlaps, looks > 0) == (0, True)
    assert file.with_name("game.db-wal").stat().st_size < 500_000  # so checkpoints did run
    assert db.rows("PRAGMA integrity_check") == [("ok",)]


def test_a_suspended_writer_is_given_up_on_and_a_killed_one_holds_nothing(file, db, monkeypatch):
    monkeypatch.setattr(sqlite, "_BUSY_SECONDS", 0.1)
    with started(HOLD, file) as holder:
        holder.send_signal(signal.SIGSTOP)
        try:
            assert db.rows("SELECT * FROM t") == []
            with pytest.raises(StoreFailure, match="locked"):
                db.lock()
        finally:
            holder.kill()
    assert db.rows("INSERT INTO t VALUES ('mine') RETURNING a") == [("mine",)]
    assert db.has_changes


@pytest.mark.parametrize("ending", ["commit", "rollback", "close"])
def test_the_lock_ends_with_the_transaction(file, db, ending):
    with closing(WalLock(file)) as other:
        db.lock()
        assert not other.acquire(0)
        getattr(db, ending)()
        assert other.acquire(0)


def test_readers_that_always_overlap_do_not_make_the_log_grow_for_ever(file, db, monkeypatch):
    monkeypatch.setattr(sqlite, "_CHECKPOINT_PAGES", 25)
    monkeypatch.setattr(sqlite, "_LOG_BYTES", 200_000)
    monkeypatch.setattr(sqlite, "_INSPECT_EVERY", 0)
    monkeypatch.setattr(sqlite, "_WAIT_FOR_READERS_MS", 30_000)
    is_done = threading.Event()

    def read():
        first, second = (sqlite3.connect(file, isolation_level=None) for _ in range(2))
        with closing(first), closing(second):
            while not is_done.wait(0.002):
                first.executescript("BEGIN; SELECT count(*) FROM t")
                second.rollback()
                first, second = second, first

    with ThreadPoolExecutor() as pool, closing(Sqlite(file)) as writer:
        reading = pool.submit(read)
        try:
            for _ in range(100):
                write(writer, 50_000)
                assert file.with_name("game.db-wal").stat().st_size <= 200_000
        finally:
            is_done.set()
        reading.result()


def test_a_deleted_file_is_not_committed_to_in_silence(file, db):
    with closing(Sqlite(file)) as writer:
        file.unlink()
        with pytest.raises(StoreFailure, match="deleted or replaced"):
            write(writer, 1)
