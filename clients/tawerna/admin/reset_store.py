"""`tawerna admin reset-store`."""

import os
from collections.abc import Collection
from contextlib import closing, suppress
from datetime import datetime

import click

from clients.tawerna import launch
from clients.tawerna.remote import NoAnswer, Remote
from proto import settings
from proto.errors import ConfigError
from proto.process import folder
from proto.settings import Settings
from services.runtime import store_ids, stores
from services.runtime.database import StoreFailure
from services.runtime.migrate import folder_of

_ACCOUNTS = "accounts"
_WITHOUT_ACCOUNTS = {"marynarz"}
"""Any other store, an added game's too, may hold something private under an account's name."""


@click.command("reset-store")
@click.argument("names", metavar="SERVICE...", nargs=-1, required=True)
@click.option("--yes", is_flag=True, help="Do not ask.")
def reset_store(names: tuple[str, ...], yes: bool) -> None:
    """Start a lost store afresh, on a stopped server. Nothing is deleted.

    With accounts, every store that knows players by their accounts starts afresh too.
    """
    configured = settings.load()
    os.umask(0o077)
    _refuse_a_server_elsewhere(configured)
    if not configured.data.is_dir():
        raise ConfigError(f"There is no data folder {configured.data}. Check TAWERNA_DATA.")
    with folder.stopped(configured.data):
        chosen = _affected(configured, {name.lower() for name in names})
        if not yes:
            click.confirm(f"Start {', '.join(chosen)} with no state?", abort=True)
        try:
            _reset(configured, chosen)
        except StoreFailure as failure:
            raise ConfigError(f"Cannot use the store: {failure}") from None
    click.echo(f"Reset {', '.join(chosen)}. The server can start.")


def _refuse_a_server_elsewhere(configured: Settings) -> None:
    if configured.bus:
        with suppress(NoAnswer), Remote(configured) as remote:
            remote.processes()
            raise ConfigError("The server is running. Stop it first, on every machine.")


def _affected(configured: Settings, names: set[str]) -> list[str]:
    lists = store_ids.read(configured)
    for name in sorted(names):
        if not (name.isidentifier() and store_ids.fault(configured, name, lists)):
            raise ConfigError(f"This server has lost no store called {name!r}. Nothing is reset.")
    if _ACCOUNTS in names:
        known = {*launch.commands(), *(name for ids in lists.values() for name in ids)}
        lost = {name for name in known if store_ids.fault(configured, name, lists)}
        names = names | ({*lists, *lost} - _WITHOUT_ACCOUNTS)
    return sorted(names)


def _reset(configured: Settings, services: Collection[str]) -> None:
    """Accounts come last, so that a server whose reset was interrupted still refuses to start."""
    in_order = sorted(services, key=lambda service: service == _ACCOUNTS)
    label = f"old-{datetime.now():%y%m%d-%H%M%S}"
    for service in in_order:
        if where := stores.set_aside(configured, service, label):
            click.echo(f"Moved the {service} store to {where}.")
    for service in in_order:
        store_ids.forget(configured, service)
    for service in in_order:
        try:
            migrations = folder_of(service)
        except ConfigError:
            continue  # a game that is not installed any more
        # Made here, because another machine's data folder still notes the old one.
        with closing(stores.connect(configured, service)) as db:
            store_ids.enrol(configured, service, db, migrations)
