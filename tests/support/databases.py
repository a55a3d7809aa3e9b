"""A private PostgreSQL cluster, and the switch that puts every test's server on one.

With `TEST_DATABASE=postgres`, `Server` and `embedded` keep their state in PostgreSQL.
"""

import atexit
import functools
import hashlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from proto import settings
from services.runtime import stores
from tests.support.programs import PATIENCE, environment, eventually, missing

IS_POSTGRES = os.environ.get("TEST_DATABASE") == "postgres"
sqlite_only = pytest.mark.skipif(IS_POSTGRES, reason="it is about SQLite's files")

_NOBODY = 65534


def settings_for(data, *, postgres=IS_POSTGRES):
    """The settings that give this data folder its own state in this process's cluster."""
    if not postgres:
        return {}
    prefix = "t" + hashlib.sha256(bytes(Path(data))).hexdigest()[:16]
    return {"database_url": _shared().url, "database_prefix": prefix}


def connect(folder, service, *, postgres=IS_POSTGRES):
    store = settings_for(folder, postgres=postgres)
    return stores.connect(settings.load(environment(data=folder, **store)), service)


@functools.cache
def _shared():
    cluster = Cluster().__enter__()
    atexit.register(cluster.__exit__)
    return cluster


def _program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return shutil.which(name) or (debian[-1] if debian else missing("PostgreSQL is not installed"))


class Cluster:
    """Listens only on `host`, and trusts only that network."""

    def __init__(self, host="127.0.0.1"):
        from tests.support.server import free_port

        self._host, self._port = host, free_port()
        self.url = f"postgresql://tawerna@{host}:{self._port}/postgres"

    def __enter__(self):
        initdb = _program("initdb")
        self._folder = Path(tempfile.mkdtemp(prefix="tawerna-postgres-"))
        self._as_user = self._leave_root()
        options = ["--no-sync", "--auth=trust", "--username=tawerna", "--encoding=UTF8"]
        assert self._run(initdb, *options, "--no-locale", ".").wait() == 0
        (self._folder / "pg_hba.conf").write_text(f"host all all {self._host}/24 trust\n")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        self._server = self._run(
            *(_program("postgres"), "-D", ".", "-h", self._host, "-p", self._port, "-k", ""),
            *("-F", "--max_connections=500", "--shared_buffers=32MB"),
        )
        ready = [_program("pg_isready"), "--quiet", "--dbname", self.url]
        eventually(lambda: subprocess.run(ready).returncode == 0)

    def stop(self):
        """As in a crash: with no checkpoint, and no goodbye to the clients."""
        self._server.send_signal(signal.SIGQUIT)
        self._server.wait(PATIENCE)

    def _leave_root(self):
        """PostgreSQL refuses to run as root."""
        if os.getuid():
            return []
        try:
            os.chown(self._folder, _NOBODY, _NOBODY)
        except OSError:  # root only in a namespace, which has no other user
            return ["unshare", f"--map-user={_NOBODY}", f"--map-group={_NOBODY}"]
        return ["setpriv", f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"]

    def _run(self, *command):
        return subprocess.Popen(
            [*self._as_user, *map(str, command)],
            cwd=self._folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
