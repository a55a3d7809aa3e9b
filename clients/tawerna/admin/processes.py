"""`tawerna admin status` and `restart`."""

import json
import time

import click

from clients.tawerna.admin import tables
from clients.tawerna.admin.preflight import start_mistakes
from clients.tawerna.remote import NoAnswer, Remote
from proto import settings
from proto.errors import ConfigError
from proto.messages.processes import Restart, Status

_RESTART_SECONDS = 20


@click.command()
@click.option("--json", "as_json", is_flag=True, help="A JSON list.")
def status(as_json: bool) -> None:
    """List the processes. Each has its shards, uptime, restarts and backlog."""
    with Remote(settings.load()) as remote:
        statuses = tables.in_order(remote.processes().statuses)
    if as_json:
        click.echo(json.dumps([_fields(found) for found in statuses], indent=2))
    else:
        tables.console().print(tables.of_processes(statuses))


def _fields(found: Status) -> dict[str, object]:
    return {
        "name": found.name,
        "host": found.host,
        "site": found.site,
        "pid": found.pid,
        "shards": found.shards,
        "uptime": round(found.uptime, 1),
        "restarts": found.restarts,
        "backlog": found.backlog,
        "connections": found.connections,
    }


def _running_names(_: click.Context, __: click.Parameter, start: str) -> list[str]:
    try:
        with Remote(settings.load()) as remote:
            running = remote.processes().statuses
    except (ConfigError, NoAnswer):
        return []
    names = {name for found in running for name in (found.name, found.kind)}
    return sorted(name for name in names if name.startswith(start))


@click.command()
@click.argument("name", shell_complete=_running_names)
@click.option("--force", is_flag=True, help="Do not check that it could start again.")
def restart(name: str, force: bool) -> None:
    """Restart one process, or all of a kind.

    NAME is like mud.2, or mud. Players stay connected, unless it is the gateway. Nothing is
    restarted if a setting, the world, the certificate or the store would keep it from starting.
    """
    with Remote(settings.load()) as remote:
        running = remote.processes().statuses
        chosen = [old for old in running if name.lower() in (old.name, old.kind)]
        if not chosen:
            names = ", ".join(sorted({found.name for found in running}))
            raise click.ClickException(f"No process is called {name!r}. There are: {names}.")
        if not force:
            _check(remote, [old for old in chosen if not _has_left(remote, old)])
        for old in chosen:
            if _has_left(remote, old):
                click.echo(f"{old.name} has stopped.")
            else:
                new = _replace(remote, old)
                click.echo(f"Restarted {old.name} (pid {old.pid}, now {new.pid}).")


def _check(remote: Remote, processes: list[Status]) -> None:
    if mistakes := start_mistakes(remote, processes):
        heading = "Nothing was restarted, because it could not start again:"
        raise click.ClickException("\n  ".join([heading, *mistakes]))


def _latest(remote: Remote, old: Status) -> Status | None:
    running = remote.processes(_RESTART_SECONDS).statuses
    return next((new for new in running if (new.name, new.site) == (old.name, old.site)), None)


def _has_left(remote: Remote, old: Status) -> bool:
    """The broker goes on listing a process for a moment after its last status."""
    while (found := _latest(remote, old)) == old:
        time.sleep(0.05)
    return found is None


def _replace(remote: Remote, old: Status) -> Status:
    deadline = time.monotonic() + _RESTART_SECONDS
    while time.monotonic() < deadline:
        if found := _latest(remote, old):
            if found.pid != old.pid:
                return found
            remote.bus.send(found.address, Restart())
        time.sleep(0.1)
    raise click.ClickException(f"{old.name} has not come back in {_RESTART_SECONDS} s.")
