"""What a newer Tawerna has written is refused, and stays as it was, byte for byte."""

import json
import sys

import pytest

from clients.tawerna.backup import manifest, sqlite
from tests.support import programs
from tests.support.server import Server, free_port
from tests.system.test_start import only_line_of_failed_start

SERVICES = "accounts", "marynarz", "chess", "chat", "mud"
UPGRADE = """
import os, sqlite3, sys
file, part, ending = sys.argv[1:]
db = sqlite3.connect(file, isolation_level=None)
db.execute("UPDATE formats SET version = version + 1 WHERE part = ?", (part,))
os._exit(0) if ending == "killed" else db.close()
"""


def newer_store(folder, service, part=None, ending="killed"):
    """After a kill, only SQLite's log holds the newer format."""
    folder.mkdir()
    for each in SERVICES:
        sqlite.bring_up_to_date(folder / f"{each}.db")
    file = folder / f"{service}.db"
    programs.run(sys.executable, "-c", UPGRADE, file, part or service, ending, check=True)
    return contents(folder)


def contents(folder):
    """Without SQLite's index of the log, which every reader rebuilds."""
    files = (file for file in folder.iterdir() if file.is_file() and file.suffix != ".db-shm")
    return {file.name: file.read_bytes() for file in files}


def refusal(folder, *command, **settings):
    env = programs.environment(data=folder / "data", **settings)
    env["XDG_DATA_HOME"] = str(folder)  # where szachy keeps its profile
    done = programs.run(*command, env=env, cwd=folder, input="")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("service", "part", "ending"),
    [
        ("accounts", "accounts", "killed"),
        pytest.param("chess", "runtime", "stopped", marks=pytest.mark.long),
        *(pytest.param(one, one, "killed", marks=pytest.mark.long) for one in SERVICES[1:]),
    ],
)
def test_one_newer_database_stops_the_start_before_any_changes(tmp_path, service, part, ending):
    server = Server(tmp_path, database_url="")
    before = newer_store(server.data, service, part, ending)
    line = only_line_of_failed_start(server)
    assert f"The {service} database was written by a newer Tawerna ({part} format" in line
    assert contents(server.data) == before


@pytest.mark.parametrize(
    "command",
    [
        "tawerna admin backup --stopped backup",
        pytest.param("tawerna admin move-to-postgres", marks=pytest.mark.long),
        pytest.param("jamy_single --console --data data", marks=pytest.mark.long),
        pytest.param("jamy_server --console --data data --port {port}", marks=pytest.mark.long),
        pytest.param("szachy --console --run-server --port {port}", marks=pytest.mark.long),
    ],
)
def test_each_command_refuses_a_newer_store(tmp_path, command):
    before = newer_store(tmp_path / "data", "mud")
    settings = {"web_port": "off"}
    if "postgres" in command:
        settings["database_url"] = f"postgresql://tawerna@127.0.0.1:{free_port()}/tawerna"
    words = command.format(port=free_port()).split()
    assert "newer Tawerna" in refusal(tmp_path, *words, **settings)
    assert contents(tmp_path / "data") == before
    assert not (tmp_path / "backup").exists()


@pytest.mark.parametrize("part", ["chat", "manifest"])
def test_a_newer_backup_restores_nothing(tmp_path, part):
    backup = tmp_path / "backup"
    newer_store(backup, "chat", part, "stopped")
    manifest.write(backup)
    if part == "manifest":
        fields = json.loads((backup / "backup.json").read_text())
        (backup / "backup.json").write_text(json.dumps(fields | {"format": fields["format"] + 1}))
    before = contents(backup)
    assert "newer Tawerna" in refusal(tmp_path, "tawerna", "admin", "restore", backup)
    assert contents(backup) == before
    assert not (tmp_path / "data").exists()
