import shutil
import ssl
from contextlib import suppress

import pytest

from gateway import tls
from proto import settings
from proto.errors import ConfigError
from tests.support.programs import environment


def context(folder, **variables):
    return tls.server_context(settings.load(environment(data=folder, **variables)))


def shake_hands(server_context, trusted, host):
    there, back = ssl.MemoryBIO(), ssl.MemoryBIO()
    strict = ssl.create_default_context(cafile=trusted)
    strict.verify_flags |= ssl.VERIFY_X509_STRICT
    client = strict.wrap_bio(back, there, server_hostname=host)
    server = server_context.wrap_bio(there, back, server_side=True)
    for side in (client, server, client, server):
        with suppress(ssl.SSLWantReadError):
            side.do_handshake()
    return client.version()


@pytest.mark.parametrize("host", ["klub.example", "rooms.klub.example", "localhost", "127.0.0.1"])
def test_the_first_start_makes_a_certificate_that_a_client_can_trust(tmp_path, host):
    made = context(tmp_path, domain="klub.example")
    assert shake_hands(made, tmp_path / "tls/cert.pem", host) == "TLSv1.3"
    assert (tmp_path / "tls/key.pem").stat().st_mode & 0o077 == 0


def test_the_certificate_stays_until_the_domain_changes(tmp_path):
    file = tmp_path / "tls/cert.pem"
    context(tmp_path)
    first = file.read_text()
    context(tmp_path)
    assert file.read_text() == first
    assert shake_hands(context(tmp_path, domain="żółw.example"), file, "żółw.example")


def test_a_configured_certificate_is_used_as_it_is(tmp_path):
    context(tmp_path / "other", domain="klub.example")
    cert, key = tmp_path / "other/tls/cert.pem", tmp_path / "other/tls/key.pem"
    assert shake_hands(context(tmp_path, tls_cert=cert, tls_key=key), cert, "klub.example")
    assert not (tmp_path / "tls").exists()


def test_a_wrong_certificate_is_explained(tmp_path):
    file = tmp_path / "cert.pem"
    with pytest.raises(ConfigError, match="No such file"):
        context(tmp_path, tls_cert=file, tls_key=file)
    file.write_text("hello")
    with pytest.raises(ConfigError, match="not a matching pair"):
        context(tmp_path, tls_cert=file, tls_key=file)


def test_a_renewal_takes_effect_only_once_the_pair_is_whole(tmp_path, caplog):
    old, new, live = (tmp_path / name for name in ("old", "new", "live"))
    for folder in (old, new):
        context(folder)
    shutil.copytree(old / "tls", live)
    files = {"tls_cert": live / "cert.pem", "tls_key": live / "key.pem"}
    certificate = tls.Certificate(settings.load(environment(**files)))
    renewed = (new / "tls/cert.pem").read_bytes()
    for unusable in (renewed[:200], renewed, None):  # half-written, mismatched, missing
        caplog.clear()
        if unusable:
            (live / "cert.pem").write_bytes(unusable)
        else:
            (live / "cert.pem").unlink()
        for _ in range(2):
            assert shake_hands(certificate.context(), old / "tls/cert.pem", "localhost")
        assert caplog.text.count("The previous certificate stays in use.") == 1
    shutil.copytree(new / "tls", live, dirs_exist_ok=True)
    assert shake_hands(certificate.context(), new / "tls/cert.pem", "localhost")
    assert certificate.context() is certificate.context()
