"""TAWERNA_REGISTRATION and TAWERNA_GUESTS, on every port."""

import pytest

from proto.messages.accounts import SHARD
from proto.messages.organisers import ListAccounts, NewCode
from tests.gateway.web.test_login import post
from tests.support import chess, mud, xmpp
from tests.support.server import Server

pytestmark = pytest.mark.long

PASSWORD = mud.PASSWORD
DOORS = "web", "chess", "xmpp", "mud"
FORM = "<query xmlns='jabber:iq:register'/>"


def filled(name, code):
    values = {"username": name, "password": PASSWORD, "code": code}
    fields = "".join(f"<field var='{k}'><value>{v}</value></field>" for k, v in values.items())
    form = f"<x xmlns='jabber:x:data' type='submit'>{fields}</x>"
    return f"<query xmlns='jabber:iq:register'>{form}</query>"


def console(server, *options):
    command = "szachy", "--console", "--name", "konsola", *options
    server.env["SZACHY_PASSWORD"] = PASSWORD
    return server.run(*command, input="quit\n")


def refuses_everywhere(server, code):
    given = {"name": "obcy", "password": PASSWORD, "code": code}
    assert post(server, "register", given)[1]["error"] == "registration-closed"
    with chess.Player(server.ports["chess"]) as player, xmpp.Client(server) as jabber:
        player.asks("register", **given)
        player.is_refused("registration-closed")
        jabber.secures()
        jabber.asks("set", filled("obcy", code), answer=xmpp.error("not-allowed"))


def test_each_port_takes_a_joining_code(tmp_path):
    with Server(tmp_path, *DOORS, registration="code", rate_limit=0) as server:
        code = server.ask(SHARD, NewCode("4a")).code
        for wrong in ("", "AAAA-AAAA"):
            refuses_everywhere(server, wrong)
        post(server, "register", {"name": "strona", "password": PASSWORD, "code": code})
        with chess.Player(server.ports["chess"]) as player:
            player.enters("register", name="szachy", password=PASSWORD, code=code)
        with xmpp.Client(server) as jabber:
            jabber.opens()
            jabber.asks("set", filled("jawnie", code), answer=xmpp.error("service-unavailable"))
        with xmpp.Client(server) as jabber:
            jabber.secures()
            assert "Joining code" in xmpp.shown(jabber.asks("get", FORM))
            jabber.asks("set", filled("strona", code), answer=xmpp.error("conflict"))
            jabber.asks("set", filled("jabber", code))
            jabber.logs_in("jabber", password=PASSWORD)
        with mud.Player(server.ports["mud"]) as hero:
            hero.hears("Imię: ")
            for typed, outcome in (("AAAA", "kod jest błędny"), (code, mud.RACE_PROMPT)):
                for line, prompt in (
                    ("telnet", "Kod: "),
                    (typed, "Hasło: "),
                    (PASSWORD, "hasło: "),
                ):
                    hero.sends(line)
                    hero.hears(prompt)
                hero.sends(PASSWORD)
                assert outcome in hero.hears("Imię: ", mud.RACE_PROMPT)
        assert "joining code" in console(server, "--register").stderr
        assert console(server, "--register", "--code", code).returncode == 0
        joined = [each.name for each in server.ask(SHARD, ListAccounts(group="4a")).accounts]
        assert joined == ["jabber", "konsola", "strona", "szachy", "telnet"]


def test_a_closed_server_admits_only_the_accounts_that_were_made_for_it(tmp_path):
    with Server(tmp_path, *DOORS, registration="closed", guests=0) as server:
        refuses_everywhere(server, server.ask(SHARD, NewCode()).code)
        assert post(server, "guest", {})[1]["error"] == "guests-closed"
        assert "no guests" in console(server).stderr
        xmpp.register(server, "ala")
        with chess.Player(server.ports["chess"]) as player:
            player.asks("guest")
            player.is_refused("guests-closed")
            player.enters("login", name="ala", password=xmpp.PASSWORD)
        with mud.Player(server.ports["mud"]) as hero:
            hero.hears("Imię: ")
            hero.sends("obcy")
            assert "tylko organizator" in hero.hears("Imię: ")
