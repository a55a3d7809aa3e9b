"""The stores that the settings name: SQLite files, or schemas in PostgreSQL."""

from pathlib import Path

from proto.settings import Settings
from services.runtime import sqlite
from services.runtime.database import Database, Row


def connect(settings: Settings, service: str) -> Database:
    """Creates the store if there is none."""
    if settings.database_url:
        from services.runtime.postgres import Postgres  # psycopg is optional, and slow to import

        return Postgres(settings, service)
    return sqlite.Sqlite(_file(settings, service), fsync=settings.fsync)


def name(settings: Settings, service: str) -> str:
    """Of the file, or of the schema."""
    return f"{settings.database_prefix}_{service}" if settings.database_url else f"{service}.db"


def location(settings: Settings, service: str) -> str:
    """For messages."""
    if settings.database_url:
        return f"the PostgreSQL schema {name(settings, service)}"
    return str(_file(settings, service))


def lacks_file(settings: Settings, service: str) -> bool:
    """Whether `connect` would make a new file, and discard any log that the old one left."""
    return not (settings.database_url or sqlite.has_content(_file(settings, service)))


def read_each(settings: Settings, table: str) -> dict[str, list[Row]]:
    """The table's rows, by service, in each store that has been migrated. Creates nothing."""
    if settings.database_url:
        from services.runtime import postgres

        return postgres.read_each(settings, table)
    found = {file.stem: sqlite.read(file, table) for file in sorted(settings.data.glob("*.db"))}
    return {service: rows for service, rows in found.items() if rows is not None}


def set_aside(settings: Settings, service: str, label: str) -> str | None:
    """Moves a store out of the server's sight, and says where to. None if there is none."""
    if settings.database_url:
        from services.runtime import postgres

        return postgres.set_aside(settings, service, label)
    return sqlite.set_aside(_file(settings, service), label)


def _file(settings: Settings, service: str) -> Path:
    return settings.data / name(settings, service)
