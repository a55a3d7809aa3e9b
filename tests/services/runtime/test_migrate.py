import sqlite3
from contextlib import closing

import psycopg
import pytest

from proto.errors import ConfigError
from services.runtime.leases import Leases, Outdated
from services.runtime.migrate import migrate
from tests.support import databases


@pytest.fixture
def steps(tmp_path):
    folder = tmp_path / "migrations"
    folder.mkdir()
    (folder / "001_first.sql").write_text(
        "-- A comment;\nCREATE TABLE t (a BIGINT);\nINSERT INTO t VALUES (1);\n"
    )
    return folder


def rows_after_migrating(steps):
    db = databases.connect(steps.parent, "game")
    try:
        migrate(db, "game", steps)
        return db.rows("SELECT * FROM t")
    finally:
        db.close()


def test_each_file_runs_once_and_in_order(steps):
    assert rows_after_migrating(steps) == rows_after_migrating(steps) == [(1,)]
    (steps / "002_second.sql").write_text("ALTER TABLE t ADD COLUMN b BIGINT DEFAULT 2;\n")
    assert rows_after_migrating(steps) == [(1, 2)]


def test_a_python_file_runs_in_its_place_and_in_the_same_transaction(steps):
    (steps / "002_double.py").write_text(
        "def migrate(db):\n"
        "    for (a,) in db.rows('SELECT a FROM t'):\n"
        "        db.execute('UPDATE t SET a = ?', (10 // (a - 1),))\n"
    )
    (steps / "003_more.sql").write_text("INSERT INTO t VALUES (7);\n")
    with pytest.raises(ZeroDivisionError):
        rows_after_migrating(steps)
    (steps / "001_first.sql").write_text("CREATE TABLE t (a BIGINT);\nINSERT INTO t VALUES (3);\n")
    assert rows_after_migrating(steps) == rows_after_migrating(steps) == [(5,), (7,)]


def test_a_worker_of_the_previous_version_loses_its_leases_and_takes_no_more(steps):
    rows_after_migrating(steps)
    with closing(databases.connect(steps.parent, "game")) as db:
        old = Leases(db, "game.2", ["game"])
        old.maintain(0)
        rows_after_migrating(steps)
        old.maintain(1)
        assert old.held == {"game": 1}
        (steps / "002_second.sql").write_text("ALTER TABLE t ADD COLUMN b BIGINT;\n")
        rows_after_migrating(steps)
        with pytest.raises(Outdated):
            old.maintain(2)
        assert db.rows("SELECT epoch FROM shards") == [(2,)]


def test_a_failing_file_changes_nothing(steps):
    rows_after_migrating(steps)
    (steps / "002_second.sql").write_text("DELETE FROM t;\nNONSENSE;\n")
    with pytest.raises((sqlite3.OperationalError, psycopg.errors.SyntaxError)):
        rows_after_migrating(steps)
    (steps / "002_second.sql").unlink()
    assert rows_after_migrating(steps) == [(1,)]


@databases.sqlite_only
def test_a_newer_store_is_refused_untouched(steps):
    (steps / "002_second.sql").write_text("INSERT INTO t VALUES (2);\n")
    rows_after_migrating(steps)
    (steps / "002_second.sql").unlink()
    before = (steps.parent / "game.db").read_bytes()
    with pytest.raises(ConfigError, match="newer Tawerna"):
        rows_after_migrating(steps)
    assert (steps.parent / "game.db").read_bytes() == before
