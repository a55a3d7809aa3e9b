"""A ban or a new password reaches every connection, with no word from `tawerna admin`."""

import socket
import subprocess
import sys

import pytest

from proto.messages.accounts import SHARD
from proto.messages.organisers import SetBan, SetPassword
from proto.messages.processes import Kick
from tests.support import chess, mud, xmpp
from tests.support.programs import PATIENCE, eventually
from tests.support.server import Server, free_port


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("revocations"), "chess", "xmpp", "mud") as running:
        yield running


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def enters(port, name, password=xmpp.PASSWORD):
    return chess.Player(port).enters("login", name=name, password=password)


def test_a_new_password_closes_the_old_logins_on_every_port_and_no_others(server):
    xmpp.register(server, "ala", "ola")
    port = server.ports["chess"]
    with (
        enters(port, "ala") as player,
        enters(port, "ola") as other,
        xmpp.logged_in(server, "ala") as jabber,
        mud.Player(server.ports["mud"]) as hero,
    ):
        hero.enters("ala", password=xmpp.PASSWORD)
        server.ask(SHARD, SetPassword("ala", "nowe hasło"))
        with enters(port, "ala", "nowe hasło") as renewed:
            assert player.is_refused("kicked") == "The password of this account has been changed."
            jabber.is_thrown_out("policy-violation")
            assert "Hasło" in hero.rest().decode()
            renewed.hears_nothing()
        other.hears_nothing()


def test_the_command_counts_a_connection_that_the_ban_has_already_closed(server):
    xmpp.register(server, "spamer")
    with enters(server.ports["chess"], "spamer") as player:
        server.ask(SHARD, SetBan("spamer", True))
        player.is_refused("kicked")
    kick = Kick("Spamer", "", is_ban=True)
    gateway = next(iter(eventually(lambda: server.statuses()["gateway.1"].routes)))
    assert [server.ask(gateway, kick).connections for _ in range(2)] == [1, 0]


def test_a_ban_reaches_a_second_gateway_and_one_that_was_cut_off(server):
    xmpp.register(server, "wandal")
    port = free_port()
    ports = {"CHESS": port, "XMPP": "off", "MUD": "off"}
    env = server.env | {f"TAWERNA_{door}_PORT": str(value) for door, value in ports.items()}
    cut_off = enters(server.ports["chess"], "wandal")
    with server.frozen("gateway"):
        second = subprocess.Popen([sys.executable, "-m", "gateway"], env=env, cwd=server.folder)
        try:
            eventually(lambda: is_listening(port))
            with enters(port, "wandal") as beside:
                server.ask(SHARD, SetBan("wandal", True))
                assert beside.is_refused("kicked") == "This account is banned."
        finally:
            second.terminate()
            second.wait(PATIENCE)
    with cut_off:
        assert cut_off.is_refused("kicked") == "This account is banned."
