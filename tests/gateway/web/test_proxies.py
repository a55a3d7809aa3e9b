import pytest
from aiohttp import HttpVersion10
from aiohttp.test_utils import make_mocked_request

from gateway.doors.web.proxies import Proxies, is_surely_local
from proto import settings
from proto.errors import ConfigError
from tests.gateway.web.test_origin_guard import guard

PROXY, ALA = "127.0.0.1", "203.0.113.7"
XFF = "X-Forwarded-For"


def request(peer, headers=(), **options):
    return make_mocked_request("GET", "/", headers, **options).clone(remote=peer)


def resolved(peer, *headers, trusted="127.0.0.1, 10.0.0.0/8 ::ffff:192.0.2.1"):
    networks = settings.load({"TAWERNA_TRUSTED_PROXIES": trusted}).trusted_proxies
    return Proxies(networks).resolve(request(peer, headers))


@pytest.mark.parametrize(
    ("headers", "client"),
    [
        ([], PROXY),
        ([(XFF, ALA)], ALA),
        ([(XFF, f"198.51.100.1, {ALA}")], ALA),
        ([(XFF, "198.51.100.1"), (XFF, f"{ALA},10.1.2.3, 192.0.2.1")], ALA),
        ([(XFF, f"not an address, {ALA}:4711")], ALA),
        ([(XFF, "10.0.0.2, 10.0.0.1")], "10.0.0.2"),
        ([(XFF, "2001:DB8::0:7")], "2001:db8::7"),
        ([(XFF, f"::ffff:{ALA}")], ALA),
        ([(XFF, f"{ALA}, unknown")], PROXY),
        ([(XFF, f"{ALA}, []")], PROXY),
        ([(XFF, ""), ("X-Real-IP", ALA)], PROXY),
        ([("Forwarded", "for=198.51.100.1"), (XFF, ALA)], ALA),
        ([("Forwarded", f"for=198.51.100.1, For={ALA};proto=https")], ALA),
        ([("Forwarded", 'for="[2001:db8::7]:4711"')], "2001:db8::7"),
        ([("Forwarded", f"for={ALA}, for=_hidden")], PROXY),
        ([("Forwarded", f"for={ALA}, proto=https")], PROXY),
        ([("X-Real-IP", ALA)], ALA),
    ],
)
def test_a_trusted_proxy_names_the_client(headers, client):
    assert resolved(PROXY, *headers).remote == client


def test_a_proxy_is_known_on_a_socket_of_both_families():
    assert resolved("::ffff:127.0.0.1", (XFF, ALA)).remote == ALA


def test_nobody_else_is_believed(caplog):
    headers = (XFF, ALA), ("X-Forwarded-Proto", "https")
    stranger = resolved("198.51.100.1", *headers)
    assert (stranger.remote, stranger.secure, caplog.text) == ("198.51.100.1", False, "")
    assert resolved(PROXY, *headers, trusted="").remote == PROXY
    assert "add 127.0.0.1 to TAWERNA_TRUSTED_PROXIES" in caplog.text


def test_a_plain_page_is_another_site_to_a_server_under_https():
    assert resolved(PROXY, (XFF, ALA), ("X-Forwarded-Proto", "HTTPS")).secure
    assert resolved(PROXY, ("Forwarded", f"for={ALA};proto=https")).secure
    assert not resolved(PROXY, (XFF, ALA), ("X-Forwarded-Proto", "https, http")).secure
    assert guard().trusts("https://klub.example", "klub.example", is_secure=True)
    assert not guard().trusts("http://klub.example", "klub.example", is_secure=True)


@pytest.mark.parametrize("value", ["proxy.example", "*", "10.0.0.0/33", "127.0.0.1:80"])
def test_a_bad_list_is_named(value):
    with pytest.raises(ConfigError, match=r"TAWERNA_TRUSTED_PROXIES.*IP addresses or ranges"):
        settings.load({"TAWERNA_TRUSTED_PROXIES": value})


def test_any_sign_of_a_proxy_ends_the_trust_in_loopback():
    plain = settings.load({})
    assert is_surely_local(request("::1"), plain)
    assert is_surely_local(request(PROXY, {"Connection": "close"}), plain)
    assert is_surely_local(request(PROXY, {"Host": "localhost"}, version=HttpVersion10), plain)
    assert not is_surely_local(request(ALA), plain)
    for header in (XFF, "Forwarded", "X-Real-IP", "X-Forwarded-Proto", "X-Forwarded-Host", "Via"):
        assert not is_surely_local(request(PROXY, {header: "x"}), plain)
    for name, value in [("TRUSTED_PROXIES", "10.0.0.1"), ("PUBLIC_URL", "https://klub.example")]:
        assert not is_surely_local(request(PROXY), settings.load({f"TAWERNA_{name}": value}))
