"""Brings a database up to date from numbered files: `001_name.sql`, `002_name.py`…

An SQL file holds statements that end with a semicolon at the end of a line. A Python file defines
`migrate(db)`, for what SQL cannot do; it imports nothing from Tawerna that may change. All that
are due run in one transaction.

A released file never changes. The table `formats` has the number reached by the runtime's
tables and by the service's.
"""

import re
import runpy
from collections.abc import Mapping
from pathlib import Path

from proto.errors import ConfigError
from services.runtime.database import Database
from services.runtime.leases import revoke_all

_RUNTIME = Path(__file__).with_name("migrations")
_CREATE_FORMATS = (
    "CREATE TABLE IF NOT EXISTS formats (part TEXT PRIMARY KEY, version BIGINT NOT NULL)"
)


def folder_of(service: str) -> Path:
    folder = _RUNTIME.parents[1] / service / "migrations"
    if not folder.is_dir():
        raise ConfigError(f"This Tawerna has no service called {service}.")
    return folder


def migrate(db: Database, service: str, folder: Path) -> None:
    if not _pending_in(db, service, folder):
        return
    db.lock()
    db.execute(_CREATE_FORMATS)
    due = _pending_in(db, service, folder)  # another worker may have been quicker
    if due and db.has_table("shards"):
        revoke_all(db)  # workers of the previous version must commit nothing more
    for file in due:
        _apply(file, db)
    db.execute_many(
        "INSERT INTO formats VALUES (?, ?)"
        " ON CONFLICT (part) DO UPDATE SET version = excluded.version",
        [(part, len(files)) for part, files in _parts(service, folder).items()],
    )
    db.commit()


def create_tables(db: Database, service: str, folder: Path, formats: Mapping[str, int]) -> None:
    """Gives an empty database the tables of a store with these formats, which may be earlier."""
    later = pending(service, folder, formats)
    db.lock()
    db.execute(_CREATE_FORMATS)
    for file in pending(service, folder, {}):
        if file not in later:
            _apply(file, db)
    db.execute_many("INSERT INTO formats VALUES (?, ?)", list(formats.items()))
    db.commit()


def _apply(file: Path, db: Database) -> None:
    if file.suffix == ".py":
        runpy.run_path(str(file))["migrate"](db)
        return
    script = re.sub(r"--.*", "", file.read_text(encoding="utf-8"))
    for statement in re.split(r";\s*$", script, flags=re.MULTILINE):
        if statement.strip():
            db.execute(statement)


def files_in(folder: Path) -> list[Path]:
    return sorted([*folder.glob("*.sql"), *folder.glob("[0-9]*.py")])


def pending(service: str, folder: Path, stored: Mapping[str, int]) -> list[Path]:
    """The files that a store with these formats still needs. Refuses one that is ahead."""
    needed = []
    for part, files in _parts(service, folder).items():
        version = stored.get(part, 0)
        if version > len(files):
            raise ConfigError(
                f"The {service} database was written by a newer Tawerna ({part} format {version};"
                f" this one knows {len(files)}). It is untouched: upgrade Tawerna to open it."
            )
        needed += files[version:]
    return needed


def _parts(service: str, folder: Path) -> dict[str, list[Path]]:
    return {"runtime": files_in(_RUNTIME), service: files_in(folder)}


def _pending_in(db: Database, service: str, folder: Path) -> list[Path]:
    rows = db.rows("SELECT part, version FROM formats") if db.has_table("formats") else []
    try:
        return pending(service, folder, dict(rows))
    except ConfigError:
        db.rollback()
        raise
