"""Puts a store that release 263fa4d wrote where a test's service finds it."""

import sqlite3
from contextlib import closing

from services.runtime import migrate
from tests.support import databases


def install(dump, folder, service):
    """`dump` is a file of SQLite's statements. On PostgreSQL, its rows are copied."""
    with (
        closing(sqlite3.connect(":memory:")) as source,
        closing(databases.connect(folder, service)) as db,
    ):
        source.executescript(dump.read_text())
        db.execute("CREATE TABLE formats (part TEXT PRIMARY KEY, version BIGINT NOT NULL)")
        for part in "runtime", service:
            migrate._apply(migrate.files_in(migrate.folder_of(part))[0], db)
        for (table,) in source.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            for row in source.execute(f"SELECT * FROM {table}"):
                db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        db.commit()
