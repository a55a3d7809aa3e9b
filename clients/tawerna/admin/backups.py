"""`tawerna admin backup`, `restore` and `move-to-postgres`."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from clients.tawerna.backup import manifest, rotation, sqlite
from clients.tawerna.remote import running_server
from proto import settings
from proto.errors import ConfigError
from proto.process import folder
from proto.settings import Settings
from services.runtime import database, store_ids
from services.runtime.version_check import refuse_newer

_KEPT_FOLDERS = ("tls", "keys")


@click.command()
@click.argument("target", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--stopped", is_flag=True, help="Copy a server that is not running.")
@click.option(
    "--keep",
    metavar="N",
    type=click.IntRange(1),
    help="Make a dated folder inside DIR, and then delete all but the newest N of those.",
)
def backup(target: Path, stopped: bool, keep: int | None) -> None:
    """Copy all state to a new folder. It is of one instant, and players play on."""
    configured = settings.load()
    if not stopped:
        with running_server() as remote:
            remote.check_store()
    if keep:
        target = rotation.next_in(target)
    _copy(configured, target)
    lacks_a_store = _warn_of_lost_stores(configured)
    if keep and lacks_a_store:
        raise ConfigError("The backup lacks a store, so no older one was deleted.")
    for old in rotation.prune(target, keep) if keep else ():
        click.echo(f"Deleted {old}.")


def _copy(configured: Settings, target: Path) -> None:
    if target.exists() and any(target.iterdir()):
        raise ConfigError(f"{target} is not empty. Name a new folder for each backup.")
    for kept in (configured.data / name for name in _KEPT_FOLDERS):
        if target.resolve().is_relative_to(kept.resolve()):
            raise ConfigError(f"{kept} is part of the backup. Name a folder outside it.")
    if not configured.database_url:
        refuse_newer(configured.data)
    with _filling(target) as draft:
        if configured.database_url:
            from clients.tawerna.backup import postgres

            postgres.snapshot(configured, draft)
        else:
            sqlite.snapshot(configured.data, draft)
        services = _services_in(draft, configured)
        for name in _KEPT_FOLDERS:
            if (configured.data / name).is_dir():
                shutil.copytree(configured.data / name, draft / name)
        manifest.write(draft)
    click.echo(f"Backed up {services} to {target}.")


def _warn_of_lost_stores(configured: Settings) -> bool:
    lists, has_warned = store_ids.read(configured), False
    for service in sorted({service for ids in lists.values() for service in ids}):
        if fault := store_ids.fault(configured, service, lists):
            click.echo(f"Warning: the {service} store {fault}.", err=True)
            has_warned = True
    return has_warned


@click.command()
@click.argument(
    "source", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
def restore(source: Path) -> None:
    """Fill an empty data folder from a backup. With TAWERNA_DATABASE_URL, fill that too."""
    configured = settings.load()
    data = configured.data
    names = manifest.checked_files(source)
    refuse_newer(source)
    if data.exists() and any(entry.name not in ("run", "lost+found") for entry in data.iterdir()):
        raise ConfigError(f"{data} is not empty. Move it aside, or set TAWERNA_DATA.")
    with folder.stopped(data), _filling(data) as draft:
        for name in names:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, draft / name)
        services = _services_in(draft, configured)
        _install(draft, configured)
        store_ids.forget_notes(data)
    click.echo(f"Restored {services} to {configured.store}. The server can start in {data}.")


@click.command("move-to-postgres")
def move_to_postgres() -> None:
    """Move a stopped server from SQLite. TAWERNA_DATABASE_URL names an empty database."""
    configured = settings.load()
    if not configured.database_url:
        raise ConfigError("Set TAWERNA_DATABASE_URL to the database that the state should go to.")
    _services_in(configured.data, configured)
    refuse_newer(configured.data)
    with folder.stopped(configured.data), _filling(configured.data) as draft:
        sqlite.snapshot(configured.data, draft)
        services = _services_in(draft, configured)
        _install(draft, configured)
    click.echo(
        f"Moved {services}. Start the server with the same TAWERNA_DATABASE_URL."
        f" The .db files in {configured.data} are as they were, and it no longer reads them."
    )


def _services_in(copy: Path, configured: Settings) -> str:
    if services := ", ".join(file.stem for file in sqlite.files(copy)):
        return services
    raise ConfigError(f"There is no state to copy for {configured.data}. Check TAWERNA_DATA.")


def _install(draft: Path, configured: Settings) -> None:
    for file in sqlite.files(draft):
        sqlite.bring_up_to_date(file)
        sqlite.forget_processes(file)
    if configured.database_url:
        from clients.tawerna.backup import postgres

        postgres.load(configured, draft)
        for file in sqlite.files(draft):
            file.unlink()


@contextmanager
def _filling(target: Path) -> Iterator[Path]:
    """A private folder, whose contents move up into `target` only if all goes well."""
    os.umask(0o077)
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=target) as draft:
        try:
            yield Path(draft)
        except (sqlite3.Error, database.StoreFailure) as error:
            raise ConfigError(f"Cannot copy the databases: {error}.") from None
        for entry in Path(draft).iterdir():
            entry.rename(target / entry.name)
