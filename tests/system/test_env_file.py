"""`.env` as real commands and a real honcho read it."""

import psutil
import pytest

from tests.support.programs import ROOT, environment, eventually, run
from tests.support.server import Server
from tests.system.test_start import only_line_of_failed_start

HONCHO = "honcho", "-f", str(ROOT / "Procfile")
PROCESSES = "broker", "gateway", "marynarz"


def seen_by(server, name):
    return psutil.Process(server.statuses()[name].pid).environ()


@pytest.mark.long
@pytest.mark.parametrize("command", [(*HONCHO, "start", *PROCESSES), ("tawerna", "serve")])
def test_a_server_gets_what_the_file_says_and_keeps_it(tmp_path, command):
    data = tmp_path / "moje dane"
    (tmp_path / ".env").write_text(
        f"\ufeffTAWERNA_DOMAIN=klub.test\r\nexport TAWERNA_TLS=web\r\nTAWERNA_DATA={data}\r\n"
        "TAWERNA_METRICS_TOKEN=a${HOME}\r\nTAWERNA_LOG_LEVLE=info\r\n"
    )
    expected = {"DOMAIN": "klub.test", "TLS": "web", "DATA": str(data), "METRICS_TOKEN": "a${HOME}"}
    with Server(tmp_path, "marynarz", command=command, data=data, domain="shell.test") as server:
        status = run("tawerna", "admin", "status", cwd=tmp_path)
        assert "marynarz.1" in status.stdout
        assert status.stderr.count("Did you mean TAWERNA_LOG_LEVEL?") == 1

        (tmp_path / ".env").write_text("TAWERNA_TLS=0")
        assert run("tawerna", "admin", "restart", "marynarz", env=server.env).returncode == 0
        eventually(lambda: server.statuses()["marynarz.1"].restarts)
        for process in "gateway.1", "marynarz.1":
            seen = seen_by(server, process)
            assert {name: seen[f"TAWERNA_{name}"] for name in expected} == expected
    assert server.log.count("TAWERNA_LOG_LEVLE is not a setting") == 1


@pytest.mark.long
def test_only_the_file_that_honcho_is_given_counts(tmp_path):
    (tmp_path / ".env").write_text("TAWERNA_DOMAIN=usual.test\nTAWERNA_FSYNC=1")
    (tmp_path / "other.env").write_text("export TAWERNA_DOMAIN=other.test")
    command = *HONCHO, "start", "-e", "other.env", *PROCESSES
    with Server(tmp_path, "marynarz", command=command) as server:
        seen = seen_by(server, "gateway.1")
    assert (seen["TAWERNA_DOMAIN"], seen.get("TAWERNA_FSYNC")) == ("other.test", None)


@pytest.mark.long
def test_a_line_that_honcho_would_skip_stops_the_start(tmp_path):
    (tmp_path / ".env").write_text("# TLS\nTAWERNA_TLS: web\n")
    line = only_line_of_failed_start(Server(tmp_path, "marynarz"))
    assert ".env, line 2: expected NAME=value" in line


@pytest.mark.long
@pytest.mark.parametrize(
    "command",
    [
        *("tawerna serve", "tawerna admin status", "tawerna world check", "marynarz results"),
        *("szachy --console", "jamy_server", "jamy_single", "jamy_local_client"),
    ],
)
def test_every_command_names_a_file_that_is_not_utf8(tmp_path, command):
    (tmp_path / ".env").write_bytes("# Hasło\n".encode("cp1250"))
    done = run(*command.split(), cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr == f"Error: {tmp_path}/.env, line 1: this is not UTF-8. Save it as UTF-8.\n"


def test_the_shell_tells_an_admin_command_which_server_is_meant(tmp_path):
    (tmp_path / ".env").write_text("TAWERNA_DATA=club")
    done = run("tawerna", "admin", "status", cwd=tmp_path, env=environment(data="trial"))
    assert f"No server is running in {tmp_path}/trial." in done.stderr
