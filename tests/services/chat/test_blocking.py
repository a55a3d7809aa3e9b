"""XEP-0191, on the list that the accounts service keeps."""

import pytest

from proto.messages.chat import Said, Say
from proto.messages.own_account import MOST_BLOCKS, Block, GetProfile, Unblock
from tests.services.chat import ways
from tests.services.chat.harness import befriend, bodies
from tests.services.chat.ways import ROOM, kind_of, meet
from tests.support.xmpp import PING, error


def command(tag, *addresses):
    items = "".join(f"<item jid='{address}'/>" for address in addresses)
    return f"<{tag} xmlns='urn:xmpp:blocking'>{items}</{tag}>"


def listed(client):
    return [item.get("jid") for item in client.asks("get", command("blocklist"))[0]]


def pushes(client):
    found = (stanza[0] for stanza in client.news() if stanza.tag.endswith("}iq"))
    return [(each.tag.partition("}")[2], *(item.get("jid") for item in each)) for each in found]


def test_the_list_is_the_accounts_own_and_each_change_is_pushed(harness, ala):
    phone, idle = harness.client("ala", "phone"), harness.client("ala", "idle")
    feature = "<iq><query><feature var='urn:xmpp:blocking'/></query></iq>"
    ala.asks("get", "<query xmlns='http://jabber.org/protocol/disco#info'/>", "localhost", feature)
    assert listed(phone) == []
    ala.asks("set", command("block", "OLA@localhost", "spam.example"))
    blocks = harness.order(GetProfile(), by="ala").blocks
    assert ([*map(str.lower, blocks.names)], blocks.addresses) == (["ola"], ("spam.example",))
    harness.order(Block(("Żaneta",)), by="ala")
    assert listed(ala) == ["ola@localhost", "spam.example", "żaneta@localhost"]
    ala.asks("set", command("unblock", "ola@localhost"))
    ala.asks("set", command("unblock"))
    assert pushes(phone) == [
        ("block", "ola@localhost", "spam.example"),
        ("block", "żaneta@localhost"),
        ("unblock", "ola@localhost"),
        ("unblock",),
    ]
    assert listed(ala) == pushes(idle) == []


@pytest.mark.parametrize(
    ("request_", "to", "condition"),
    [
        (command("block"), "", "bad-request"),
        ("<block xmlns='urn:xmpp:blocking'><item/></block>", "", "bad-request"),
        ("<unblock xmlns='urn:xmpp:blocking'><itme jid='a.example'/></unblock>", "", "bad-request"),
        (command("block", "ola@localhost", "a b@localhost"), "", "jid-malformed"),
        (command("block", "żaneta@localhost"), "ola@localhost", "forbidden"),
        (command("block", *(f"{n}.example" for n in range(MOST_BLOCKS))), "", "policy-violation"),
    ],
    ids=["empty", "no jid", "misspelt", "malformed", "another's", "too many"],
)
def test_a_bad_request_changes_nothing(steady, request_, to, condition):
    ala = steady.client("ala")
    ala.asks("set", command("block", "a.example"))
    ala.asks("set", request_, to, error(condition))
    assert listed(ala) == ["a.example"]


@pytest.mark.parametrize("blocked", ["ala@localhost", "ala@localhost/test", "localhost"])
def test_nothing_comes_from_one_who_is_blocked(steady, blocked):
    ala, ola = steady.client("ala").available(), steady.client("ola").available()
    meet(ala, ola)
    ola.asks("set", "<vCard xmlns='vcard-temp'/>")
    ola.sends("<presence to='ala@localhost' type='subscribe'/>")
    ola.asks("set", command("block", blocked))
    ala.news()
    for stanza in ways.MESSAGES + ways.QUERIES:
        ala.sends(stanza)
        ala.receives(error("service-unavailable", kind_of(stanza)))
    for stanza in ways.PRESENCES + ways.UNANSWERED:
        ala.sends(stanza)
    ala.hears_nothing()
    ola.hears_nothing()
    ola.says(ola.bare, "notatka")
    ola.hears("notatka")
    ola.asks("get", PING, "localhost")


def test_nothing_goes_to_one_who_is_blocked(ala, ola):
    meet(ala, ola)
    ala.asks("set", command("block", "ola@localhost"))
    for stanza in ways.MESSAGES + ways.QUERIES + ways.PRESENCES:
        ala.sends(stanza)
        marks = "<not-acceptable/><blocked xmlns='urn:xmpp:blocking:errors'/>"
        ala.receives(f"<{kind_of(stanza)}><error type='cancel'>{marks}</error></{kind_of(stanza)}>")
    ola.hears_nothing()


def test_presence_ends_at_a_block_and_returns_after_it(harness, ala, ola):
    befriend(ala, ola)
    zaneta = harness.client("żaneta").available()
    ala.sends(f"<presence to='{zaneta.jid}'/>")
    zaneta.news()
    harness.order(Block(("ola", "żaneta")), by="ala")
    for viewer, gone in ((ola, ala), (ala, ola), (zaneta, ala)):
        viewer.receives(f"<presence from='{gone.jid}' type='unavailable'/>")
    ala.sends("<presence><status>hej</status></presence>")
    ola.sends("<presence to='ala@localhost' type='probe'/>")
    phone = harness.client("ola", "phone").available()
    assert [each.get("from") for each in ola.news() + phone.news()] == [phone.jid, ola.jid]
    harness.order(Unblock(("ola",)), by="ala")
    ola.receives(f"<presence from='{ala.jid}' type=''><status>hej</status></presence>")
    ala.awaits(f"<presence from='{phone.jid}' type=''/>")


def test_what_was_waiting_is_not_shown(harness, ala):
    meet(ala)
    for stanza in (ways.MESSAGES[0], ways.MESSAGES[4], ways.PRESENCES[1]):
        ala.sends(stanza)
    harness.client("żaneta").says("ola@localhost", "dzień dobry")
    harness.order(Block(("ala",)), by="ola")
    news = harness.client("ola").available().news()
    assert (len(news), bodies(news)) == (1, ["dzień dobry"])


def test_a_block_of_one_resource_spares_the_others(harness, ala, ola):
    phone = harness.client("ala", "phone").available()
    ola.asks("set", command("block", phone.jid))
    ala.news(), phone.news()
    ala.says(ola.bare, "z domu")
    ola.hears("z domu")
    ola.says(ala.bare, "hej")
    assert (bodies(ala.news()), bodies(phone.news())) == (["hej"], [])


def test_a_room_is_heard_unless_the_nick_or_the_room_is_blocked(ala, ola):
    meet(ala, ola)
    ola.asks("set", command("block", ala.bare))
    ala.says(ROOM, "raz", "groupchat")
    ola.hears("raz")
    ola.asks("set", command("unblock"))
    ola.asks("set", command("block", f"{ROOM}/ala"))
    ala.says(ROOM, "dwa", "groupchat")
    ala.says(f"{ROOM}/ola", "trzy")
    ola.hears_nothing()
    before, _ = ola.request("set", command("block", ROOM))
    assert [each.get("type") for each in before] == ["unavailable"]
    ala.news()
    ala.sends(ways.MESSAGES[4])
    ala.receives(error("service-unavailable", "message"))
    assert ola.enters(ROOM, "ola")[-1].find("{*}error/{*}blocked") is not None


def test_on_the_chess_port_too(harness):
    ola, jabber = harness.player("Ola"), harness.client("ola").available()
    ala, guest = harness.player("Ala"), harness.player("ela~abcdef")
    harness.order(Block(("ala", "ela~abcdef")), by="ola")
    jabber.news()
    ala.says("ola", "hej")
    guest.tells(Say("ola", "hej", "Ola", is_opponent=True))
    harness.notifies("Ala", "Ola", "Zaproszenie", "")
    ola.says("ala", "hej")
    codes = [refusal.code for refusal in ala.news() + guest.news() + ola.news()]
    assert codes == ["forbidden", "forbidden", "blocked"]
    jabber.hears_nothing()
    harness.order(Unblock(everyone=True), by="ola")
    ola.says("ala", "hej")
    assert ala.news() == [Said("Ola", "Ala", "hej")]


def test_a_message_reads_no_account_from_the_store(steady, monkeypatch):
    ala, ola = steady.client("ala").available(), steady.client("ola").available()
    meet(ala, ola)
    steady.order(Block(("żaneta",)), by="ola")
    monkeypatch.setattr("services.runtime.directory.Directory._newest", None)
    ala.says(ola.bare, "raz")
    ala.says(ROOM, "dwa", "groupchat")
    ola.hears("raz", "dwa")
