"""Whose address a login has, directly and through a proxy, and what a ban of it does."""

import json
from base64 import b64decode, b64encode
from contextlib import ExitStack

import pytest
from scramp import ScramClient

from gateway import limits
from gateway.doors.web.http_connection import MOST_PER_ADDRESS
from gateway.listeners import allow_many_connections
from proto.messages.accounts import SHARD
from proto.messages.address_bans import BanAddress, UnbanAddress
from tests.gateway.web.test_door import UPGRADE, get
from tests.gateway.web.test_login import post
from tests.support import chess, marynarz, mud, xmpp
from tests.support.addresses import chess_over_websocket, login_events
from tests.support.peer import Peer
from tests.support.programs import eventually
from tests.support.server import Server

pytestmark = pytest.mark.long

HERE, PROXY = "127.0.0.1", "127.0.0.50"
RIGHT, WRONG = xmpp.PASSWORD, "nie to hasło"
ALA = {"name": "ala", "password": RIGHT}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("addresses"), trusted_proxies=PROXY) as running:
        xmpp.register(running, "ala")
        yield running


def forwarded(client):
    return {"X-Forwarded-For": client}


def address_command(server, *arguments):
    return server.run("tawerna", "admin", "address", *arguments)


def by_chess(server, password):
    with chess.Player(server.ports["chess"]) as player:
        player.asks("login", name="ala", password=password)
        player.next()


def by_mud(server, password):
    with mud.Player(server.ports["mud"]) as player:
        player.sends("ala", password)
        player.hears("Hasło: ")
        player.hears("Imię: ", mud.RACE_PROMPT)


def by_plain(server, password):
    with xmpp.Client(server) as client:
        client.secures()
        client.sends(xmpp.auth("PLAIN", f"\0ala\0{password}"))
        client.next()


def by_scram(server, password):
    with xmpp.Client(server) as client:
        client.secures()
        scram = ScramClient(["SCRAM-SHA-256"], "ala", password)
        client.sends(xmpp.auth("SCRAM-SHA-256", scram.get_client_first()))
        scram.set_server_first(b64decode(client.next().text).decode())
        final = b64encode(scram.get_client_final().encode()).decode()
        client.sends(f"<response xmlns='urn:ietf:params:xml:ns:xmpp-sasl'>{final}</response>")
        client.next()


def by_web(server, password):
    post(server, "login", ALA | {"password": password})


@pytest.mark.parametrize("logs_in", [by_chess, by_mud, by_plain, by_scram, by_web])
def test_a_login_by_password_is_published_with_its_address(server, logs_in):
    line = f'Failed login from {HERE}: bad-login, as "ala"'
    logged = server.log.count(line)
    with login_events(server) as event:
        logs_in(server, WRONG)
        assert event() == ("account.failed_login", "ala", HERE, "password", "bad-login")
        logs_in(server, RIGHT)
        assert event() == ("account.login", "ala", HERE)
    eventually(lambda: server.log.count(line) == logged + 1)
    assert WRONG not in server.log


def test_so_are_tokens_guests_and_marynarz(server):
    token = post(server, "login", ALA)[1]["token"]
    with login_events(server) as event:
        chess.Player(server.ports["chess"]).enters("login", token=token).close()
        assert event() == ("account.login", "ala", HERE)
        post(server, "login", {"token": token + "0"}, "127.0.0.3")
        assert event() == ("account.failed_login", "", "127.0.0.3", "token", "bad-login")
        post(server, "login", {"name": "moje tajne hasło", "password": "ala"})
        assert event() == ("account.failed_login", "", HERE, "password", "bad-login")
        guest = post(server, "guest", {"name": "ela"}, "127.0.0.4")[1]["name"]
        assert event() == ("account.guest", guest, "127.0.0.4")
        marynarz.Player(server.ports["marynarz"], "bot").leaves()
        assert event() == ("marynarz.login", "bot", HERE)


def test_only_a_trusted_proxy_names_its_client(server):
    url, login = f"ws://{HERE}:{server.ports['web']}", f"<login name='ala' password='{RIGHT}'/>"
    with login_events(server) as event:
        for source, seen in [(PROXY, "2001:db8::7"), ("127.0.0.5", "127.0.0.5")]:
            post(server, "login", ALA, source, **forwarded("2001:db8::7"))
            for is_resumable in (False, True):
                options = {"connector": {"local_addr": (source, 0)}}
                options["headers"] = forwarded("2001:db8::7")
                chess_over_websocket(url, login, is_resumable=is_resumable, **options)
            assert [event() for _ in range(3)] == [("account.login", "ala", seen)] * 3


def test_each_client_of_a_proxy_has_limits_of_its_own(server):
    allow_many_connections()

    def opens(client):
        peer = stack.enter_context(Peer(server.ports["web"], source=PROXY))
        headers = UPGRADE | forwarded(client) | {"Host": "localhost"}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        peer.sends_bytes(f"GET /ws/chess HTTP/1.1\r\n{lines}\r\n".encode())
        return peer

    with ExitStack() as stack:
        for _ in range(limits.CONNECTIONS_PER_ADDRESS):
            opens("192.0.2.1").until(b"<welcome")
        opens("192.0.2.1").until(b"too-many-connections")
        for _ in range(MOST_PER_ADDRESS):
            stack.enter_context(Peer(server.ports["web"], source=PROXY))
        opens("192.0.2.2").until(b"<welcome")


def test_a_ban_closes_and_refuses_on_every_port_until_it_is_lifted(server):
    banned = "127.0.7.7"
    greetings = {"marynarz": b"WITAM\n", "chess": b"<welcome", "mud": b"Imi", "xmpp": b"<starttls"}
    told = {"marynarz": b"", "chess": b'"kicked"', "mud": b"", "xmpp": b"policy-violation"}
    refusals = told | {"marynarz": b"ERROR\n", "chess": b'"address-banned"', "mud": b"adres siec"}
    peers = {door: Peer(server.ports[door], source=banned) for door in greetings}
    peers["xmpp"].sends(xmpp.HEADER)
    for door, peer in peers.items():
        peer.until(greetings[door])
    with chess.guest(server.ports["chess"]) as bystander:
        done = address_command(server, "ban", "127.0.7.0/24", "--reason", "zgaduje hasła")
        assert done.stdout == "Banned 127.0.7.0/24 for good.\n"
        for door, peer in peers.items():
            with peer:
                rest = peer.rest()
                assert rest == b"" if door == "marynarz" else told[door] in rest
        bystander.hears_nothing()
    server.kill("accounts")
    server.kill("gateway")
    eventually(lambda: post(server, "guest", {}, banned)[0] == 403)
    with server.frozen("accounts"):
        for door, refusal in refusals.items():
            with Peer(server.ports[door], source=banned) as peer:
                assert refusal in peer.rest()
    status, answer = post(server, "login?lang=pl", ALA, PROXY, **forwarded(banned))
    assert (status, answer["error"], answer["text"][:10]) == (403, "address-banned", "Twój adres")
    assert post(server, "login", ALA, banned, **forwarded("192.0.2.1"))[0] == 403
    assert address_command(server, "list").stdout == "127.0.7.0/24  for good  zgaduje hasła\n"
    assert address_command(server, "unban", "127.0.7.0/24").returncode == 0
    eventually(lambda: post(server, "login", ALA, banned)[0] == 200)


def test_a_new_gateway_knows_the_bans_before_it_greets_anyone(server):
    server.ask(SHARD, BanAddress("127.0.9.9"))
    with server.frozen("gateway"):
        queued = Peer(server.ports["marynarz"], source="127.0.9.9")
        server.kill("gateway")
    with queued:
        assert queued.rest() == b"ERROR\n"
    server.ask(SHARD, UnbanAddress("127.0.9.9"))


def test_a_new_gateway_opens_while_accounts_is_down(server):
    with server.frozen("accounts"):
        server.kill("gateway")
        marynarz.Player(server.ports["marynarz"], "bot").leaves()


def test_a_banned_browser_reads_why(server):
    server.ask(SHARD, BanAddress(HERE))
    eventually(lambda: get(server, "/").status == 403)
    page, socket = get(server, "/"), get(server, "/ws/chess", **UPGRADE)
    server.ask(SHARD, UnbanAddress(HERE))
    assert socket.status == 403
    assert page.body.decode().splitlines() == [
        "Your network address is banned on this server.",
        "Twój adres sieciowy jest zablokowany na tym serwerze.",
    ]
    eventually(lambda: get(server, "/").status == 200)


def test_a_ban_for_a_time_ends_by_itself(server):
    address_command(server, "ban", "127.0.8.8", "--for", "2h")
    (ban,) = json.loads(address_command(server, "list", "--json").stdout)
    assert (ban["address"], round(ban["until"] - ban["created"])) == ("127.0.8.8", 7200)
    eventually(lambda: post(server, "guest", {}, "127.0.8.8")[0] == 403)
    address_command(server, "ban", "127.0.8.8", "--for", "1s")
    eventually(lambda: post(server, "guest", {}, "127.0.8.8")[0] == 200)
    assert address_command(server, "list").stdout == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("ban ala", "'ala' is neither an IP address nor a range"),
        ("ban 192.0.2.1 --for 5", "a number and a unit"),
        ("unban 192.0.2.1", "The list of bans has no 192.0.2.1."),
    ],
)
def test_a_mistake_in_the_command_is_explained(server, arguments, cause):
    done = address_command(server, *arguments.split())
    assert done.returncode
    assert cause in done.stderr
