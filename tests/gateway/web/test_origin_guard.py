import pytest

from gateway.doors.web.origin_guard import OriginGuard
from proto import settings


def guard(*, is_loopback=True, **variables):
    given = {f"TAWERNA_{name.upper()}": value for name, value in variables.items()}
    return OriginGuard(settings.load(given), is_loopback=is_loopback)


@pytest.mark.parametrize(
    "host", ["localhost:8080", "LOCALHOST.", "127.0.0.1:80", "[::1]:8080", "192.0.2.7"]
)
def test_numbers_and_localhost_are_always_this_server(host):
    assert guard().knows(host)


@pytest.mark.parametrize(
    "host",
    [
        "evil.example:8080",
        "localhost.evil.example",
        "x.local.example",
        "a@localhost",
        "",
        "[",
        "localhost:x",
    ],
)
def test_a_public_name_could_be_rebound(host):
    assert not guard().knows(host)
    assert not guard(is_loopback=False).knows(host)


@pytest.mark.parametrize("host", ["sala-12:8080", "laptop.local:8080", "pc.klub.lan"])
def test_names_of_the_local_network_work_once_the_server_is_open_to_it(host):
    assert guard(is_loopback=False).knows(host)
    assert not guard().knows(host)


def test_the_settings_name_the_server():
    assert guard(domain="klub.example").knows("klub.example:8080")
    assert guard(domain="żuk.example").knows("xn--uk-vva.example")
    assert guard(public_url="https://gry.example/tawerna").knows("gry.example")


def test_only_the_servers_own_pages_are_trusted():
    assert guard().trusts("http://localhost:8080", "localhost:8080")
    assert guard().trusts("https://klub.example", "klub.example")
    for origin in ("http://localhost:3000", "http://evil.example:8080", "null", "", "file://"):
        assert not guard().trusts(origin, "localhost:8080")


def test_a_proxy_may_rewrite_the_host():
    proxied = guard(public_url="https://gry.example/tawerna")
    assert proxied.trusts("https://gry.example", "127.0.0.1:8080")
    assert not proxied.trusts("http://gry.example", "127.0.0.1:8080")
