import pytest

from services.chat.rules import limits
from tests.services.chat.harness import ChatHarness, befriend, bodies
from tests.support.xmpp import error


def roster(items=""):
    return f"<query xmlns='jabber:iq:roster'>{items}</query>"


def push(item):
    return f"<iq type='set' from=''>{roster(f'<item {item}/>')}</iq>"


def contacts(client):
    items = client.asks("get", roster())[0]
    return {item.get("jid"): item.get("subscription") + item.get("ask", "") for item in items}


def test_a_change_is_pushed_to_the_clients_that_asked_for_the_roster(harness, ala):
    interested = harness.client("ala", "phone")
    assert contacts(interested) == {}
    item = "<item jid='OLA@localhost' name='O &amp; K' subscription='both'><group>3b</group></item>"
    assert ala.request("set", roster(item))[0] == []
    stored = item.replace("OLA", "ola").replace("both", "none")
    interested.receives(f"<iq type='set'>{roster(stored)}</iq>")
    ala.asks("get", roster(), answer=f"<iq type='result'>{roster(stored)}</iq>")


@pytest.mark.parametrize(
    ("items", "condition"),
    [
        ("", "bad-request"),
        ("<item jid='a@b'/><item jid='c@d'/>", "bad-request"),
        ("<item jid='a b@c'/>", "jid-malformed"),
        ("<item jid='a@b'><group>x</group><group>x</group></item>", "bad-request"),
        ("<item jid='a@b'><group/></item>", "not-acceptable"),
        (f"<item jid='a@b' name='{'x' * limits.ROSTER_ENTRY_BYTES}'/>", "not-acceptable"),
        ("<item jid='a@b' subscription='remove'/>", "item-not-found"),
    ],
    ids=range(7),
)
def test_a_bad_change_is_refused_whole(steady, items, condition):
    ala = steady.client("ala")
    ala.asks("set", roster(items), answer=error(condition))
    assert contacts(ala) == {}


def test_someone_elses_roster_is_forbidden(ala):
    ala.asks("get", roster(), "ola@localhost", error("forbidden"))
    ala.asks("set", roster("<item jid='a@b'/>"), "ola@localhost", error("forbidden"))


def test_a_roster_has_a_limit(steady, monkeypatch):
    monkeypatch.setattr(limits, "ROSTER_ENTRIES", 1)
    ala = steady.client("ala")
    ala.asks("set", roster("<item jid='a@b'/>"))
    ala.asks("set", roster("<item jid='a@b' name='renamed'/>"))
    ala.asks("set", roster("<item jid='c@d'/>"), answer=error("policy-violation"))
    ala.sends("<presence type='subscribe' to='ola@localhost'/>")
    ala.receives(error("policy-violation", "presence"))


def test_a_subscription_is_asked_for_granted_and_taken_back(ala, ola):
    assert contacts(ala) == contacts(ola) == {}
    ala.sends("<presence type='subscribe' to='ola@localhost/test'/>")
    ala.receives(push("jid='ola@localhost' subscription='none' ask='subscribe'"))
    ola.receives("<presence type='subscribe' from='ala@localhost' to='ola@localhost'/>")
    assert contacts(ola) == {}
    ola.sends("<presence type='subscribed' to='ala@localhost'/>")
    ola.receives(push("jid='ala@localhost' subscription='from'"))
    ala.receives(
        "<presence type='subscribed' from='ola@localhost'/>",
        push("jid='ola@localhost' subscription='to' ask=''"),
        f"<presence type='' from='{ola.jid}'/>",
    )
    ola.sends("<presence type='unsubscribed' to='ala@localhost'/>")
    ala.receives(
        f"<presence type='unavailable' from='{ola.jid}'/>",
        "<presence type='unsubscribed' from='ola@localhost'/>",
        push("jid='ola@localhost' subscription='none'"),
    )
    assert contacts(ola) == {"ala@localhost": "none"}


def test_a_request_comes_at_each_login_until_it_is_answered(harness, ala):
    ala.sends("<presence type='subscribe' to='ola@localhost'><status>To ja</status></presence>")
    for _ in range(2):
        ola = harness.client("ola").available()
        ola.receives("<presence type='subscribe'><status>To ja</status></presence>")
    ola.sends("<presence type='unsubscribed' to='ala@localhost'/>")
    harness.client("ola").available().hears_nothing()
    assert contacts(ala) == {"ola@localhost": "none"}


def test_nobody_can_grant_themselves_a_subscription(ala, ola):
    ala.sends("<presence type='subscribed' from='ola@localhost' to='ala@localhost'/>")
    ala.sends("<presence type='subscribed' to='ola@localhost'/>")
    ala.sends("<presence type='probe' to='ola@localhost'/>")
    ola.available().hears_nothing()
    ala.hears_nothing()


def test_a_request_to_nobody_is_denied(ala):
    ala.sends("<presence type='subscribe' to='nikt@localhost'/>")
    ala.receives("<presence type='unsubscribed' from='nikt@localhost'/>")


def test_removing_a_contact_ends_both_subscriptions(ala, ola):
    befriend(ala, ola)
    assert contacts(ala) == {"ola@localhost": "both"}
    before, _ = ala.request("set", roster("<item jid='ola@localhost' subscription='remove'/>"))
    assert before[-1][0][0].get("subscription") == "remove"
    assert [news.get("type") for news in ola.news()] == [
        "unsubscribe",
        "unavailable",
        "unsubscribed",
    ]
    assert (contacts(ala), contacts(ola)) == ({}, {"ala@localhost": "none"})


def test_everything_follows_a_change_of_the_domain(tmp_path):
    before = ChatHarness(tmp_path)
    ala, ola = before.client("ala"), before.client("ola")
    befriend(ala, ola)
    ala.asks("set", roster("<item jid='ola@klub.example'/>"))
    ala.says("ola@localhost", "list")
    ala.enters("sala@rooms.localhost", "Ala")
    ala.says("sala@rooms.localhost", "historia", "groupchat")

    after = ChatHarness(tmp_path, domain="klub.example")
    assert contacts(after.client("ala")) == {"ola@klub.example": "both"}
    ola = after.client("ola").available()
    ola.receives("<message from='ala@klub.example/test' to='ola@klub.example'/>")
    assert bodies(ola.enters("sala@rooms.klub.example", "Ola")) == ["historia"]
