"""A private message that a real gateway never wrote to its socket comes at the next login."""

import asyncio
import os
import re
import signal
import ssl
from itertools import count

import aiohttp
import pytest

from tests.support import xmpp
from tests.support.peer import Peer
from tests.support.programs import eventually
from tests.support.server import Server

pytestmark = pytest.mark.long

_NUMBERS = count()


@pytest.fixture(scope="module")
def secure_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("tls"), "xmpp", "chess", tls=1, rate_limit=0) as running:
        yield running


def reader(server, door, name):
    """A connection that has asked for the account's messages, and has not read any."""
    if door == "xmpp":
        peer = xmpp.logged_in(server, name).peer
        peer.sends("<presence/>")
        peer.until(b"<presence")
        return peer
    peer = Peer(server.ports["chess"])
    if "chess" in server.settings.tls_doors:
        trust = ssl.create_default_context(cafile=server.data / "tls" / "cert.pem")
        peer.socket = trust.wrap_socket(peer.socket, server_hostname="localhost")
    peer.sends(f'<login name="{name}" password="{xmpp.PASSWORD}"/>')
    peer.until(b"<ok")
    return peer


def numbers(data):
    return [int(number) for number in re.findall(rb"#(\d+)x*#</", data)]


def numbers_before_a_new_message(server, peer, name):
    with xmpp.logged_in(server, "nadawca") as sender:
        sender.says(f"{name}@localhost", "koniec")
        return numbers(peer.until(b">koniec<"))


def new_account(server):
    xmpp.register(server, name := f"odbiorca{next(_NUMBERS)}")
    return name


def commit_and_kill_the_gateway(server, act):
    """The chat worker commits what `act` has sent, and the gateway never sees the outcome."""
    gateway = server.pid("gateway")
    eventually(lambda: not server.statuses()["gateway.1"].backlog)
    handled = server.statuses()["chat.1"].handled
    with server.frozen("chat"):
        act()
        eventually(lambda: server.statuses()["gateway.1"].backlog)
        os.kill(gateway, signal.SIGSTOP)
    try:
        eventually(lambda: server.statuses()["chat.1"].handled > handled)
    finally:
        os.kill(gateway, signal.SIGKILL)
    eventually(lambda: server.pid("gateway") != gateway)


@pytest.mark.parametrize("door", ["xmpp", "chess"])
def test_a_message_committed_just_before_the_gateway_is_killed_is_delivered(server, door):
    name = new_account(server)
    with reader(server, door, name) as first, xmpp.logged_in(server, "nadawca") as sender:
        three = "".join(
            f"<message to='{name}@localhost'><body>#{n}#</body></message>" for n in range(3)
        )
        commit_and_kill_the_gateway(server, lambda: sender.sends(three))
        assert numbers(first.rest()) == []
    for expected in ([0, 1, 2], []):
        with reader(server, door, name) as again:
            assert numbers_before_a_new_message(server, again, name) == expected


def test_offline_mail_that_a_killed_gateway_was_given_is_delivered(server):
    name = new_account(server)
    with xmpp.logged_in(server, "nadawca") as sender, xmpp.logged_in(server, name) as first:
        sender.says(f"{name}@localhost", "#7#")
        sender.hears_nothing()
        commit_and_kill_the_gateway(server, lambda: first.sends("<presence/>"))
    with reader(server, "xmpp", name) as again:
        assert numbers_before_a_new_message(server, again, name) == [7]


@pytest.mark.parametrize(
    ("door", "tls_everywhere"),
    [("xmpp", False), ("chess", True), ("chess", False)],
)
def test_a_reader_who_is_dropped_gets_the_rest_at_the_next_login(request, door, tls_everywhere):
    server = request.getfixturevalue("secure_server" if tls_everywhere else "server")
    name, total = new_account(server), 300
    with reader(server, door, name) as slow, xmpp.logged_in(server, "nadawca") as sender:
        for number in range(total):
            sender.says(f"{name}@localhost", f"#{number}{'x' * 25_000}#")
        sender.hears_nothing()
        first = numbers(slow.rest())
    with reader(server, door, name) as again:
        rest = numbers_before_a_new_message(server, again, name)
    assert 0 < len(first) < total
    assert len(first) - 3 <= rest[0] <= len(first)
    assert first == [*range(len(first))]
    assert rest == [*range(rest[0], total)]


@pytest.mark.parametrize("way", ["ends its stream", "is replaced"])
def test_a_client_that_comes_and_goes_in_a_flow_of_messages_gets_each_once(server, way):
    name, heard = new_account(server), []
    with xmpp.logged_in(server, "nadawca") as sender:
        peer = reader(server, "xmpp", name)
        for start in range(0, 200, 40):
            following = xmpp.Client(server)
            following.secures()
            following.sends(xmpp.auth("PLAIN", f"\0{name}\0{xmpp.PASSWORD}"))
            following.receives("<success/>")
            following.opens()
            for number in range(start, start + 40):
                sender.says(f"{name}@localhost", f"#{number}#")
                if number == start + 20:
                    if way == "ends its stream":
                        peer.sends("</stream:stream>")
                    following.sends(xmpp.bind("test") + "<presence/>")
            with peer:
                heard += numbers(peer.rest())
            peer = following.peer
        sender.hears_nothing()
    with peer:
        assert heard + numbers_before_a_new_message(server, peer, name) == [*range(200)]


@pytest.mark.parametrize("reads", [True, False])
def test_a_player_who_stops_writing_at_once_gets_offline_mail_once(server, reads):
    """A half-closed connection still reads, and a closed one looks the same until it is written."""
    name = new_account(server)
    with xmpp.logged_in(server, "nadawca") as sender:
        sender.says(f"{name}@localhost", "#7#")
        sender.hears_nothing()
    with server.frozen("chat"):
        first = reader(server, "chess", name)
        first.half_close()
        if not reads:
            first.close()
    with first:
        heard = numbers(first.rest()) if reads else []
    with reader(server, "chess", name) as again:
        assert heard + numbers_before_a_new_message(server, again, name) == [7]


def test_a_page_that_closes_as_soon_as_it_has_a_message_does_not_get_it_again(server):
    name = new_account(server)
    opening = "<open xmlns='urn:ietf:params:xml:ns:xmpp-framing' version='1.0'/>"
    login = opening, xmpp.auth("PLAIN", f"\0{name}\0{xmpp.PASSWORD}"), opening, xmpp.bind("www")

    async def visit(sender):
        url = f"http://127.0.0.1:{server.ports['web']}/ws/xmpp"
        async with (
            aiohttp.ClientSession() as http,
            http.ws_connect(url, protocols=["xmpp"]) as page,
        ):
            for step in (*login, "<presence/>"):
                await page.send_str(step)
            for number in range(3):
                sender.says(f"{name}@localhost", f"#{number}#")
                while not numbers((await page.receive_str()).encode()):
                    pass

    with xmpp.logged_in(server, "nadawca") as sender:
        asyncio.run(visit(sender))
    with reader(server, "xmpp", name) as again:
        assert numbers_before_a_new_message(server, again, name) == []
