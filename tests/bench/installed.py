"""A server from any checkout of Tawerna, whose bus and stores may differ from this one's."""

import json
import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import psutil

from tests.support import programs
from tests.support.server import Server
from tests.support.traffic.accounts import enrol

_REPLIES_IN_FLIGHT = 0.05
"""Seconds after a kill in which a reply may still come from the process that died."""
_ENROL = """
import os, pathlib, sys
from tests.support.server import Server
from tests.support.traffic.accounts import enrol

server = Server(pathlib.Path())
server.env = dict(os.environ)
enrol(server, sys.stdin.buffer.read().split())
"""


@dataclass(frozen=True)
class Checkout:
    root: Path
    python: Path

    @classmethod
    def this(cls):
        return cls(programs.ROOT, Path(sys.executable))

    @classmethod
    def at(cls, root):
        """Raises a `ValueError` unless the folder's own `.venv` runs the folder's own code."""
        checkout = cls(root.resolve(), root.resolve() / ".venv" / "bin" / "python")
        script = "import proto, pytest; print(proto.__file__)"
        found = checkout.python.exists() and programs.run(checkout.python, "-I", "-c", script)
        if not found or not Path(found.stdout.strip()).is_relative_to(checkout.root):
            raise ValueError(f"{root} is not installed. Run `make .venv/dev-ready` in it.")
        return checkout

    @property
    def commit(self):
        described = programs.run("git", "-C", self.root, "describe", "--always", "--dirty")
        return described.stdout.strip() or self.root.name


class InstalledServer(Server):
    """It is reached only through its ports, its commands and signals, never over its bus."""

    def __init__(self, checkout, *arguments, **settings):
        super().__init__(*arguments, **settings)
        self.checkout = checkout
        self.command[self.command.index("-f") + 1] = str(checkout.root / "Procfile")
        self.env["PATH"] = f"{checkout.python.parent}{os.pathsep}{self.env['PATH']}"
        self.env.pop("PYTHONPATH", None)

    def statuses(self):
        listed = json.loads(self.run("tawerna", "admin", "status", "--json").stdout)
        return {entry["name"]: SimpleNamespace(**entry) for entry in listed}

    def kill(self, name):
        """Asks the server nothing, since a command would take CPU time from the restart."""
        programs.eventually(lambda: self._process(f"{name}.1")).kill()
        time.sleep(_REPLIES_IN_FLIGHT)

    def _process(self, name):
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                if process.environ().get("TAWERNA_RESPAWN_NAME") == name:
                    return process
        return None


@enrol.register
def _enrol_with_its_own_code(server: InstalledServer, players):
    names = b" ".join(players).decode()
    options = {"env": server.env, "cwd": server.checkout.root, "input": names}
    ended = programs.run(server.checkout.python, "-c", _ENROL, **options)
    assert ended.returncode == 0, ended.stderr
    return players
