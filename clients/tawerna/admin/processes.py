"""`tawerna admin status` and `restart`."""

import json

import click

from clients.tawerna.admin import replacing, tables
from clients.tawerna.admin.preflight import start_mistakes
from clients.tawerna.remote import NoAnswer, Remote
from proto import settings
from proto.errors import ConfigError
from proto.messages.processes import Status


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
        "draining": found.is_draining,
        "drain_left": None if found.drain_left is None else round(found.drain_left, 1),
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
@replacing.make_room_option
def restart(name: str, force: bool, make_room: bool) -> None:
    """Restart one process, or all of a kind.

    NAME is like mud.2, or mud. Players stay connected: the old gateway serves its connections on,
    beside the new one. Nothing is restarted if a setting, the world, the certificate or the store
    would keep it from starting.
    """
    with Remote(settings.load()) as remote:
        running = [found for found in remote.processes().statuses if not found.is_draining]
        chosen = [old for old in running if name.lower() in (old.name, old.kind)]
        if not chosen:
            names = ", ".join(sorted({found.name for found in running}))
            raise click.ClickException(f"No process is called {name!r}. There are: {names}.")
        if not make_room:
            replacing.check_room(remote, chosen)
        if not force:
            _check(remote, [old for old in chosen if not replacing.has_left(remote, old)])
        for old in chosen:
            replacing.replace(remote, old, make_room=make_room)


def _check(remote: Remote, processes: list[Status]) -> None:
    if mistakes := start_mistakes(remote, processes):
        heading = "Nothing was restarted, because it could not start again:"
        raise click.ClickException("\n  ".join([heading, *mistakes]))
