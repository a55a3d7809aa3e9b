"""The store for several machines: one PostgreSQL database, with a schema for each service."""

import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

import psycopg
from psycopg.adapt import Buffer, Loader
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.sql import SQL, Identifier
from psycopg.types.numeric import Int8BinaryDumper

from proto.errors import ConfigError
from proto.settings import Settings
from services.runtime.database import Row, StoreFailure, Values

STALLED_AFTER_MS = 4000
"""PostgreSQL ends a transaction whose worker is silent for this long, and so frees its locks."""

# Without these, a worker whose network is cut would wait for many minutes. The URL overrides them.
_NOTICE_A_CUT: dict[str, Any] = {
    "connect_timeout": 3,
    "keepalives_idle": 2,
    "keepalives_interval": 1,
    "tcp_user_timeout": 5000,
}
_FAILURES = (
    psycopg.OperationalError,  # the connection, a full disk, a deadlock
    psycopg.errors.IdleInTransactionSessionTimeout,
    psycopg.errors.InsufficientPrivilege,
    psycopg.errors.ReadOnlySqlTransaction,
)


def connect(settings: Settings) -> psycopg.Connection[Row]:
    try:
        given = conninfo_to_dict(settings.database_url)
    except psycopg.Error:
        # Its own message would quote the URL, password and all.
        raise ConfigError("TAWERNA_DATABASE_URL is not a valid postgresql:// address.") from None
    try:
        db = psycopg.connect(
            autocommit=True, **{**_NOTICE_A_CUT, **given, "client_encoding": "utf8"}
        )
    except psycopg.Error as error:
        raise ConfigError(f"Cannot use TAWERNA_DATABASE_URL: {first_line(error)}") from None
    if (encoding := db.info.parameter_status("server_encoding")) != "UTF8":
        name = db.info.dbname
        db.close()
        raise ConfigError(
            f"The PostgreSQL database {name} is in {encoding}, and players' text needs UTF8. Make"
            " one with `createdb --encoding=UTF8 --locale=C --template=template0 NAME`, move any"
            " state there with pg_dump, and name it in TAWERNA_DATABASE_URL."
        )
    return db


def schema(settings: Settings, service: str) -> str:
    return f"{settings.database_prefix}_{service}"


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


@contextmanager
def connected(settings: Settings) -> Iterator[psycopg.Connection[Row]]:
    """For work on several schemas. Any failure is a `ConfigError`."""
    try:
        with connect(settings) as db:
            yield db
    except psycopg.Error as error:
        raise ConfigError(f"PostgreSQL: {first_line(error)}") from None


def services_with(db: psycopg.Connection[Row], settings: Settings, table: str) -> list[str]:
    prefix = schema(settings, "")
    rows = db.execute("SELECT schemaname FROM pg_tables WHERE tablename = %s ORDER BY 1", (table,))
    return [name.removeprefix(prefix) for (name,) in rows if name.startswith(prefix)]


def read_each(settings: Settings, table: str) -> dict[str, list[Row]]:
    with connected(settings) as db:
        found: dict[str, list[Row]] = {name: [] for name in services_with(db, settings, "formats")}
        for service in services_with(db, settings, table):
            query = SQL("SELECT * FROM {}").format(Identifier(schema(settings, service), table))
            found[service] = db.execute(query).fetchall()
        return found


def set_aside(settings: Settings, service: str, label: str) -> str | None:
    name = schema(settings, service)
    aside = f"{label}-{name}"  # no prefix holds a hyphen, so no server takes it for its own
    with connected(settings) as db:
        if not db.execute("SELECT 1 FROM pg_namespace WHERE nspname = %s", (name,)).fetchone():
            return None
        db.execute(SQL("ALTER SCHEMA {} RENAME TO {}").format(Identifier(name), Identifier(aside)))
    return f'the schema "{aside}"'


class _SumLoader(Loader):
    """`SUM` of whole numbers is a whole number, as in SQLite."""

    def load(self, data: Buffer) -> int | float:
        text = bytes(data)
        return float(text) if b"." in text else int(text)


@lru_cache(maxsize=1024)
def _translate(sql: str) -> bytes:
    """Numbers the parameters, and makes text sort by its bytes, as SQLite does."""
    if re.match(r"\s*(CREATE|ALTER) TABLE", sql):
        sql = re.sub(r"\bTEXT\b", 'TEXT COLLATE "C"', sql)
    numbers = iter(range(1, len(sql)))
    return re.sub(
        r"'[^']*'|\?", lambda found: f"${next(numbers)}" if found[0] == "?" else found[0], sql
    ).encode()


class Postgres:
    def __init__(self, settings: Settings, service: str) -> None:
        self._schema = schema(settings, service)
        self._db = connect(settings)
        self.writes = 0
        self._db.adapters.register_loader("numeric", _SumLoader)
        for kind in (int, bool):
            self._db.adapters.register_dumper(kind, Int8BinaryDumper)
        self._cursor = psycopg.RawCursor(self._db)
        try:
            self._prepare()
        except StoreFailure as failure:
            raise ConfigError(f"Cannot use TAWERNA_DATABASE_URL: {failure}") from None

    def _prepare(self) -> None:
        self._run(
            f"SET search_path = {self._schema};"
            f" SET idle_in_transaction_session_timeout = {STALLED_AFTER_MS};"
            f" SET tcp_user_timeout = {STALLED_AFTER_MS}; SET tcp_keepalives_idle = 2;"
            " SET tcp_keepalives_interval = 1; SET default_transaction_isolation = 'read committed'"
        )
        if not self.row("SELECT 1 FROM pg_namespace WHERE nspname = ?", (self._schema,)):
            self.lock()
            self.execute(f"CREATE SCHEMA IF NOT EXISTS {self._schema}")
            self.commit()

    def execute(self, sql: str, values: Values = ()) -> int:
        self._begin()
        self.writes += 1
        return self._run(sql, values).rowcount

    def execute_many(self, sql: str, rows: Iterable[Values]) -> None:
        # Not a pipeline: PostgreSQL would wait for ever on a worker frozen in the middle of one.
        for values in rows:
            self.execute(sql, values)

    def rows(self, sql: str, values: Values = ()) -> list[Row]:
        return self._run(sql, values).fetchall()

    def row(self, sql: str, values: Values = ()) -> Row | None:
        return self._run(sql, values).fetchone()

    def has_table(self, name: str) -> bool:
        sql = "SELECT 1 FROM pg_tables WHERE schemaname = ? AND tablename = ?"
        return self.row(sql, (self._schema, name)) is not None

    def lock(self) -> None:
        self._begin()
        self._run("SELECT pg_advisory_xact_lock(?)", (zlib.crc32(self._schema.encode()),))

    @property
    def has_changes(self) -> bool:
        return self._db.pgconn.transaction_status != TransactionStatus.IDLE

    def commit(self) -> None:
        try:
            self._db.commit()
        except psycopg.Error as error:
            raise StoreFailure(first_line(error)) from None

    def rollback(self) -> None:
        with suppress(psycopg.Error):  # a lost connection has rolled back, and fails at next use
            self._db.rollback()

    def close(self) -> None:
        self._db.close()

    def _begin(self) -> None:
        if not self.has_changes:
            self._run("BEGIN")

    def _run(self, sql: str, values: Values = ()) -> psycopg.RawCursor[Row]:
        try:
            return self._cursor.execute(_translate(sql), values or None)
        except psycopg.errors.ProgramLimitExceeded:
            raise  # such as a key too long for an index: a restart would only meet it again
        except _FAILURES as error:
            raise StoreFailure(first_line(error)) from None
