from contextlib import closing
from random import Random

import psycopg
import pytest

from proto import settings
from proto.errors import ConfigError
from services.runtime import stores
from services.runtime.database import StoreFailure
from tests.support import databases
from tests.support.programs import environment


def connect(folder, *, postgres=True):
    return closing(databases.connect(folder, "game", postgres=postgres))


@pytest.mark.parametrize("postgres", [False, True])
def test_both_stores_give_the_same_answers(tmp_path, postgres):
    rows = [("ala", 2**62, 0.1, b"\0"), ("Żaneta", True, 2, b""), ("Ola", 1, None, None)]
    with connect(tmp_path, postgres=postgres) as db:
        db.execute("CREATE TABLE t (a TEXT, b BIGINT, c DOUBLE PRECISION, d BYTEA)")
        db.execute_many("INSERT INTO t VALUES (?, ?, ?, ?)", rows)
        assert (db.has_table("t"), db.has_table("u"), db.has_changes) == (True, False, True)
        db.commit()
        assert db.rows("SELECT * FROM t ORDER BY a") == sorted(rows)
        found = db.row("SELECT SUM(b), '100%?', ? * ? FROM t", (300, 300))
        assert repr(found) == repr((2**62 + 2, "100%?", 90_000))
        assert not db.has_changes
        assert db.execute("DELETE FROM t WHERE b = ?", (1,)) == 2
        db.rollback()
        assert db.row("SELECT COUNT(*) FROM t") == (3,)


def test_a_value_that_postgres_cannot_hold_is_the_fault_of_its_message(tmp_path):
    with connect(tmp_path) as db:
        db.execute("CREATE TABLE t (a TEXT PRIMARY KEY)")
        with pytest.raises(psycopg.Error, match="index row"):
            db.execute("INSERT INTO t VALUES (?)", (Random(0).randbytes(3000).hex(),))


def test_a_stalled_writer_loses_its_locks_and_commits_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("services.runtime.postgres.STALLED_AFTER_MS", 1000)
    with connect(tmp_path) as stalled, connect(tmp_path) as other:
        other.execute("CREATE TABLE t AS SELECT 0 AS epoch")
        other.commit()
        stalled.execute("UPDATE t SET epoch = 100")
        other.execute("UPDATE t SET epoch = epoch + 1")
        other.commit()
        with pytest.raises(StoreFailure):
            stalled.commit()
        assert other.rows("SELECT epoch FROM t") == [(1,)]


@pytest.mark.parametrize("encoding", ["LATIN2", "SQL_ASCII"])
def test_a_database_that_is_not_in_utf8_is_refused(tmp_path, encoding):
    url, name = databases.settings_for(tmp_path, postgres=True)["database_url"], encoding.lower()
    with psycopg.connect(url, autocommit=True) as db:
        db.execute(f"CREATE DATABASE {name} ENCODING '{encoding}' TEMPLATE template0")
    configured = settings.load(environment(database_url=f"{url}?dbname={name}"))
    with pytest.raises(ConfigError, match=f"{name} is in {encoding}.*createdb --encoding=UTF8"):
        stores.connect(configured, "chess")
