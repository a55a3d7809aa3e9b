"""`tawerna admin upgrade`."""

import os
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import click

from clients.tawerna import launch
from clients.tawerna.admin import replacing, tables
from clients.tawerna.admin.backups import backup
from clients.tawerna.admin.preflight import start_mistakes
from clients.tawerna.backup import sqlite
from clients.tawerna.remote import NoAnswer, Remote, running_server
from proto import settings
from proto.messages import accounts
from proto.messages.processes import BROKER, Status
from proto.process import folder, installed

_MIGRATION_SECONDS = 120
_RANKS = {BROKER: 0, accounts.SHARD: 1, "gateway": 3}
"""What is asked goes before what asks, so that a new request never meets an old process."""
_OTHER_SERVICES = 2


@click.command()
@click.option(
    "--backup",
    "target",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="A new folder for the backup.  [default: under backups/ in the data folder]",
)
@replacing.make_room_option
@click.pass_context
def upgrade(context: click.Context, target: Path | None, make_room: bool) -> None:
    """Move the running server to the version that is installed now.

    It checks the settings and the world, makes a backup, tries the migrations on a copy, and
    replaces each process in turn. Players stay connected.
    """
    with running_server() as remote:
        running = [one for one in remote.processes().statuses if not one.is_draining]
        running = [one for one in tables.in_order(running) if not replacing.has_left(remote, one)]
        running.sort(key=lambda one: _RANKS.get(one.kind, _OTHER_SERVICES))
        if not make_room:
            replacing.check_room(remote, running)
        absent = sorted(launch.commands().keys() - {one.kind for one in running})
        mistakes = [
            f"{kind}.1 is failing to start. The server's log says why."
            for kind in absent
            if _has_parent(f"{kind}.1")
        ]
        if mistakes := mistakes or start_mistakes(remote, running, installed.fingerprint()):
            heading = "Nothing was changed, because the new version could not start:"
            raise click.ClickException("\n  ".join([heading, *mistakes]))
        click.echo("Every process can start with the new version.")
        target = target or settings.load().data / "backups" / time.strftime("upgrade-%F-%H%M%S")
        context.invoke(backup, target=target)
        _try_migrations(target)
        _replace_all(remote, running, target, make_room=make_room)
    click.echo("The upgrade is done.")
    for kind in absent:
        click.echo(f"The Procfile's {kind} is not running. To start it: tawerna worker {kind}")


def _has_parent(name: str) -> bool:
    """Whether a respawn parent on this machine holds the name."""
    if (lock := folder.lock(settings.load().data, name)) is not None:
        os.close(lock)
    return lock is None


def _try_migrations(copy: Path) -> None:
    """A migration that failed in a worker would leave its service down."""
    for file in sqlite.files(copy):
        with tempfile.TemporaryDirectory(prefix=".trial-", dir=copy) as trial:
            try:
                sqlite.bring_up_to_date(Path(shutil.copy(file, trial)))
            except Exception as error:  # noqa: BLE001 - a migration in Python may raise anything
                raise click.ClickException(
                    f"Nothing was changed, because a copy of the {file.stem} store could not be"
                    f" migrated: {type(error).__name__}: {error}"
                ) from None


def _replace_all(remote: Remote, running: Sequence[Status], copy: Path, *, make_room: bool) -> None:
    for done, old in enumerate(running):
        try:
            replacing.replace(remote, old, make_room=make_room, seconds=_MIGRATION_SECONDS)
            if old.store_id:
                _wait_for_shards(remote, old.kind)
        except (click.ClickException, NoAnswer) as failure:
            left = ", ".join(one.name for one in running[done:])
            raise click.ClickException(
                f"{failure}\nThe upgrade has stopped, and has still to replace {left}. Put right"
                " what this or the server's log names, and run it again. To go back instead, stop"
                f" the server, install the previous version, and restore {copy}."
            ) from None


def _wait_for_shards(remote: Remote, kind: str) -> None:
    """A worker reports in even if one of its shards fails to load."""
    deadline = time.monotonic() + replacing.RESTART_SECONDS
    while True:
        found = remote.processes(replacing.RESTART_SECONDS)
        workers = [one for one in found.statuses if one.kind == kind]
        missing = {shard for one in workers for shard in one.wanted} - {*found.shards}
        if not missing and all(one.store_id for one in workers):  # a first status has neither
            return
        if time.monotonic() > deadline:
            raise click.ClickException(f"No worker serves {', '.join(sorted(missing)) or kind}.")
        time.sleep(0.1)
