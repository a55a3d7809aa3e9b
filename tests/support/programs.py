"""Finding and running programs."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PATIENCE = 40
"""Seconds after which something that should happen counts as never happening."""


def need(program):
    """The program's path. Without it the test skips, but fails in CI."""
    search = f"{os.environ['PATH']}:/usr/games:/usr/sbin:/sbin"
    if path := shutil.which(program, path=search):
        return path
    return missing(f"{program} is not installed")


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the data set {name} is not beside this checkout")
    return path


def environment(**settings):
    """A clean environment, on loopback, with `rate_limit=0` as `TAWERNA_RATE_LIMIT=0`."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("TAWERNA_")}
    env["PATH"] = f"{Path(sys.executable).parent}:{env['PATH']}"
    env["LANGUAGE"] = "en"
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of a server's processes compiles its code
    settings = {"host": "127.0.0.1", **settings}
    return env | {f"TAWERNA_{name.upper()}": str(value) for name, value in settings.items()}


def run(*command, env=None, timeout=PATIENCE, **options):
    return subprocess.run(
        [str(part) for part in command],
        env=env or environment(),
        capture_output=True,
        text=True,
        timeout=timeout,
        **options,
    )


def eventually(condition, seconds=PATIENCE):
    """Waits for a true value, and returns it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return value
