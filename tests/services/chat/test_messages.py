import pytest

from proto.messages.delivery import Closed
from tests.services.chat.harness import bodies
from tests.support.xmpp import PING, error

CARBONS = "<enable xmlns='urn:xmpp:carbons:2'/>"


def test_the_name_and_domain_ignore_case_and_the_resource_keeps_it(harness, ala):
    upper, lower = harness.client("Żaneta", "Dom"), harness.client("żaneta", "dom")
    assert upper.jid == "żaneta@localhost/Dom"
    ala.says("ŻANETA@LocalHost/Dom", "hej")
    upper.hears("hej")
    lower.hears_nothing()


def test_the_server_stamps_the_sender_and_passes_unknown_payloads_unchanged(ala, ola):
    payload = "<g:ruch g:z='e2'>a &amp; b<![CDATA[<]]><pole xmlns=''/></g:ruch>"
    ala.sends(
        "<message from='żaneta@localhost/x' to='ola@localhost' id='1' xml:lang='pl'"
        f" xmlns:g='urn:gra'>{payload}</message>"
    )
    assert payload.encode() in ola.inbox[0].xml
    ola.receives(
        "<message from='ala@localhost/test' to='ola@localhost' id='1' xml:lang='pl'>"
        "<ruch xmlns='urn:gra'/></message>"
    )


def test_a_bare_address_means_the_resources_of_the_highest_priority(harness, ala):
    clients = [harness.client("ola", f"r{n}").available(p) for n, p in enumerate((5, 5, 0, -1))]
    clients.append(harness.client("ola", "silent"))
    ala.says("ola@localhost", "chat")
    ala.says("ola@localhost", "headline", "headline")
    heard = [bodies(client.news()) for client in clients]
    assert heard == [["chat", "headline"], ["chat", "headline"], ["headline"], [], []]


def test_a_chat_with_a_resource_that_has_gone_goes_to_the_account(ala, ola):
    ala.says("ola@localhost/gone", "lost", "headline")
    ala.says("ola@localhost/gone", "hej")
    ola.hears("hej")


@pytest.mark.parametrize(
    ("to", "condition"),
    [
        ("nikt@localhost", "service-unavailable"),
        ("localhost", "service-unavailable"),
        ("ola@elsewhere.example", "remote-server-not-found"),
        ("o la@localhost", "jid-malformed"),
        ("pusty@rooms.localhost", "item-not-found"),
    ],
)
def test_a_message_that_can_go_nowhere_comes_back_and_an_error_does_not(ala, to, condition):
    ala.says(to, "hej")
    ala.receives(error(condition, "message"))
    ala.says(to, "hej", "error")
    ala.hears_nothing()


@pytest.mark.parametrize(
    ("iq", "condition"),
    [
        ("type='get'><x xmlns='urn:unknown'/>", "service-unavailable"),
        ("type='set' to='ola@localhost'><x xmlns='urn:unknown'/>", "service-unavailable"),
        (f"type='get' to='nikt@localhost'>{PING}", "service-unavailable"),
        (f"type='get' to='ola@localhost/gone'>{PING}", "service-unavailable"),
        (f"type='get' to='elsewhere.example'>{PING}", "remote-server-not-found"),
        (f"type='get' to='@'>{PING}", "jid-malformed"),
        ("type='get'>", "bad-request"),
        (f"type='get'>{PING}{PING}", "bad-request"),
        (f"type='put'>{PING}", "bad-request"),
    ],
)
def test_every_request_gets_an_answer(steady, iq, condition):
    ala = steady.client("ala")
    ala.sends(f"<iq id='7' {iq}</iq>")
    assert ala.receives(error(condition)).get("id") == "7"


def test_a_result_or_an_error_never_gets_an_answer(ala):
    for kind in ("result", "error"):
        for to in ("localhost", "nikt@localhost", "ola@localhost/gone", "elsewhere.example", "@"):
            ala.sends(f"<iq type='{kind}' id='1' to='{to}'/>")
    ala.hears_nothing()


def test_clients_play_their_own_games_over_iqs(ala, ola):
    move = "<turn xmlns='games:board' type='chess'><move pos='4,1;4,3'/></turn>"
    ala.sends(f"<iq type='set' id='m1' to='{ola.jid}'>{move}</iq>")
    ola.receives(f"<iq type='set' id='m1' from='{ala.jid}'>{move}</iq>")
    ola.sends(f"<iq type='result' id='m1' to='{ala.jid}'/>")
    ala.receives(f"<iq type='result' id='m1' from='{ola.jid}'/>")


def test_a_second_bind_replaces_the_first(harness, ala, ola):
    second = harness.client("ala")
    refused, closed = ala.inbox
    assert (refused.code, closed) == ("conflict", Closed())
    ola.says(ala.jid, "hej")
    second.hears("hej")


def test_carbons_copy_both_sides_to_the_other_clients(harness, ala, ola):
    phone, deaf = harness.client("ala", "phone"), harness.client("ala", "deaf")
    for client in (ala, phone):
        client.asks("set", CARBONS)
    ala.says("ola@localhost", "tam")
    ola.says(ala.jid, "z powrotem")
    for way, sender in (("sent", ala), ("received", ola)):
        phone.receives(
            f"<message from='ala@localhost' to='{phone.jid}'><{way}><forwarded>"
            f"<message xmlns='jabber:client' from='{sender.jid}'/></forwarded></{way}></message>"
        )
    assert bodies(ala.news()) == ["z powrotem"]
    ala.says("ola@localhost", "sekret", extra="<private xmlns='urn:xmpp:carbons:2'/>")
    phone.hears_nothing()
    phone.asks("set", CARBONS.replace("enable", "disable"))
    ola.says(ala.jid, "cisza")
    phone.hears_nothing()
    deaf.hears_nothing()
