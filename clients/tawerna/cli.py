"""The `tawerna` command."""

import click
from click.shell_completion import get_completion_class

from clients import environment
from clients.tawerna import launch
from clients.tawerna.admin import admin
from clients.tawerna.commands import Group
from clients.tawerna.remote import Remote
from proto import settings
from proto.process import folder

_JOIN_SECONDS = 5


@click.group(
    cls=Group, lazy={"keys": "clients.tawerna.keys:keys", "world": "clients.tawerna.world:world"}
)
@click.version_option(package_name="tawerna")
@click.pass_context
def main(context: click.Context) -> None:
    """Runs and administers a Tawerna server.

    Settings are TAWERNA_ variables, from the environment and from ./.env.
    """
    if context.invoked_subcommand not in ("serve", "completion"):  # `serve` has its own way
        environment.load(with_foreign=True)


@main.command()
@click.option("--mud-workers", type=click.IntRange(1, 64), default=1, help="How many to start.")
def serve(mud_workers: int) -> None:
    """Start the whole server."""
    launch.become_server(mud_workers)


@main.command()
@click.argument("name", type=click.Choice(list(launch.commands())))
def worker(name: str) -> None:
    """Start one more process, which joins a running server.

    A MUD worker takes its share of the zones. Any other service's waits as a standby.
    """
    launch.become_worker(name, [] if name == "broker" else _names_elsewhere(name))


def _names_elsewhere(kind: str) -> list[str]:
    """Also makes sure that the worker will share the server's state, and not start its own."""
    configured = settings.load()
    with Remote(configured) as remote:
        running = remote.processes(_JOIN_SECONDS if configured.bus else 1).statuses
        site = folder.site(configured.data)
        if kind != "gateway":
            if running[0].site != site and running[0].store == configured.store == "SQLite":
                raise click.ClickException(
                    "A worker on another machine needs the server's state in PostgreSQL."
                )
            remote.check_store()
    return [status.name for status in running if status.site != site]


@main.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that makes Tab complete these commands.

    In bash: eval "$(tawerna completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(main, {}, "tawerna", "_TAWERNA_COMPLETE").source())


main.add_command(admin)
