import pytest

from tests.support.programs import environment, run
from tests.support.server import free_port


@pytest.mark.parametrize("program", ["szachy", "jamy_client"])
def test_each_client_names_a_ca_file_that_holds_no_certificate(tmp_path, program):
    (notes := tmp_path / "notes.pem").write_text("not a certificate")
    options = "--console", "--port", free_port(), "--ca-file", notes
    env = environment() | {"XDG_DATA_HOME": str(tmp_path)}
    ended = run(program, "127.0.0.1", *options, env=env, input="")
    assert ended.returncode == 1
    assert ended.stderr == f"Error: {notes} holds no certificate in PEM form.\n"
