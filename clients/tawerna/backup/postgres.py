"""Copies between PostgreSQL and SQLite files, a row at a time. The migrations make the tables."""

import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg

from clients.tawerna.backup import sqlite
from proto.errors import ConfigError
from proto.settings import Settings
from services.runtime import postgres
from services.runtime.database import Row
from services.runtime.migrate import create_tables, folder_of, migrate
from services.runtime.sqlite import Sqlite

Connection = psycopg.Connection[Row]


def _tables(copy: sqlite3.Connection) -> list[str]:
    """In the order of their making, so that each comes after those it refers to."""
    rows = copy.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid")
    return [name for (name,) in rows if not name.startswith("sqlite_")]


def snapshot(settings: Settings, target: Path) -> None:
    with postgres.connected(settings) as db, db.transaction():
        db.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        for service in postgres.services_with(db, settings, "formats"):
            file, schema = target / f"{service}.db", postgres.schema(settings, service)
            # Before an upgrade, the store is in an earlier format than this version's.
            formats = dict(db.execute(f"SELECT part, version FROM {schema}.formats").fetchall())
            with closing(Sqlite(file)) as empty:
                create_tables(empty, service, folder_of(service), formats)
            with sqlite.opened(file) as copy:
                _download(db, schema, copy)


def _download(db: Connection, schema: str, copy: sqlite3.Connection) -> None:
    copy.execute("BEGIN")
    for table in _tables(copy):
        copy.execute(f"DELETE FROM {table}")  # a migration may have put rows there
        marks = ", ".join("?" * len(copy.execute(f"SELECT * FROM {table}").description))
        with db.cursor(name="rows") as rows:
            rows.itersize = 2000
            rows.execute(f"SELECT * FROM {schema}.{table}")
            copy.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
    copy.commit()


def load(settings: Settings, folder: Path) -> None:
    """Fills an empty database from up-to-date files. After a failure it is empty again."""
    with postgres.connected(settings) as db:
        if postgres.services_with(db, settings, "formats"):
            raise ConfigError(
                "The database already holds a server's state."
                " Use an empty one, or another TAWERNA_DATABASE_PREFIX."
            )
        schemas = {file: postgres.schema(settings, file.stem) for file in sqlite.files(folder)}
        try:
            for file in schemas:
                with closing(postgres.Postgres(settings, file.stem)) as store:
                    migrate(store, file.stem, folder_of(file.stem))
            with db.transaction():
                for file, schema in schemas.items():
                    with sqlite.opened(file) as copy:
                        _upload(copy, db, schema)
        except BaseException:
            for schema in schemas.values():
                db.execute(f"DROP SCHEMA IF EXISTS {schema} CASCADE")
            raise


def _upload(copy: sqlite3.Connection, db: Connection, schema: str) -> None:
    tables = _tables(copy)
    db.execute(f"TRUNCATE {', '.join(f'{schema}.{table}' for table in tables)}")
    for table in tables:
        with db.cursor().copy(f"COPY {schema}.{table} FROM STDIN") as rows:
            for row in copy.execute(f"SELECT * FROM {table}"):
                rows.write_row(row)
        db.execute(f"ANALYZE {schema}.{table}")
