"""`tawerna keys`."""

import re
from pathlib import Path

import click

from proto import settings
from proto.process import folder
from proto.transport import keys as bus_keys


@click.command()
@click.argument("machines", metavar="[MACHINE]...", nargs=-1)
def keys(machines: tuple[str, ...]) -> None:
    """Make the keys for a bus on TCP. Run it on the broker's machine.

    It makes this machine's key if there is none, and a file MACHINE.key for each other machine.
    """
    data = settings.load().data
    allowed, own_file = bus_keys.allowed_folder(data), bus_keys.own_file(data)
    machines = tuple(dict.fromkeys(machines))
    for machine in machines:
        if not re.fullmatch(r"\w[\w.-]*", machine):
            raise click.BadParameter(f"{machine!r} is not a machine's name.")
        for file in (allowed / f"{machine}.pub", Path(f"{machine}.key")):
            if file.exists():
                raise click.ClickException(f"{file} exists. Remove it to make a new key.")
    if not own_file.exists():
        folder.prepare(data)
        own_file.parent.mkdir(mode=0o700, exist_ok=True)
        bus_keys.make().save(own_file)
    own = bus_keys.load(data)
    if not own.is_brokers:
        raise click.ClickException("Run this on the broker's machine. This one only joins it.")
    click.echo(f"This machine's key is {own_file}.")
    allowed.mkdir(exist_ok=True)
    for machine in machines:
        key = bus_keys.make(own.public)
        key.save(Path(f"{machine}.key"))
        (allowed / f"{machine}.pub").write_text(f"{key.public}\n")
        click.echo(f"Made {machine}.key. Move it to keys/bus.key in {machine}'s data folder.")
