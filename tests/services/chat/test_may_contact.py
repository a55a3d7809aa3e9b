"""Every way from one user to another asks `may_contact`."""

import pytest

from proto.messages.chat import Said, Say
from services.runtime.directory import Directory
from tests.services.chat.harness import befriend
from tests.support.xmpp import PING, error

ROOM = "klub@rooms.localhost"
IN_ROOM = f"<message to='{ROOM}'><x xmlns='http://jabber.org/protocol/muc#user'>%s</x></message>"


@pytest.fixture
def harness(steady):
    return steady


@pytest.fixture
def separate(monkeypatch):
    """Once called, nobody may contact Ola."""

    def may_contact(_, sender, recipient):
        return recipient.lower() != "ola"

    return lambda: monkeypatch.setattr(Directory, "may_contact", may_contact)


@pytest.mark.parametrize(
    "stanza",
    [
        "<message to='ola@localhost'><body>hej</body></message>",
        "<message to='ola@localhost/test' type='headline'><body>hej</body></message>",
        f"<iq to='ola@localhost/test' type='get' id='1'>{PING}</iq>",
        "<iq to='ola@localhost' type='get' id='1'><vCard xmlns='vcard-temp'/></iq>",
        "<presence to='ola@localhost'><status>hej</status></presence>",
        "<presence to='ola@localhost' type='subscribe'/>",
        "<presence to='ola@localhost' type='subscribed'/>",
        f"<message to='{ROOM}/ola' type='chat'><body>hej</body></message>",
        IN_ROOM % "<invite to='ola@localhost'/>",
        IN_ROOM % "<decline to='ola@localhost'/>",
    ],
)
def test_a_stanza_comes_back_as_forbidden(ala, ola, separate, stanza):
    ola.sends("<presence to='ala@localhost' type='subscribe'/>")
    ala.news()
    ala.enters(ROOM, "ala")
    ola.enters(ROOM, "ola")
    ala.news()
    separate()
    ala.sends(stanza)
    ala.receives(error("forbidden", stanza[1:].split()[0]))
    ola.hears_nothing()


@pytest.mark.parametrize("kind", ["message", "presence", "iq"])
def test_an_error_is_dropped(ala, ola, separate, kind):
    separate()
    ala.sends(f"<{kind} to='{ola.jid}' type='error' id='1'><error type='cancel'/></{kind}>")
    ola.hears_nothing()


def test_a_contact_is_shown_no_presence(harness, ala, ola, separate):
    befriend(ala, ola)
    ala.sends(f"<presence to='{ola.jid}'/>")
    ola.news()
    separate()
    ala.sends("<presence><status>hej</status></presence>")
    ola.sends("<presence to='ala@localhost' type='probe'/>")
    phone = harness.client("ola", "phone").available()
    ala.sends("<presence type='unavailable'><status>pa</status></presence>")
    ala.sends("<presence to='ola@localhost' type='unsubscribed'><status>pa</status></presence>")
    assert [each.get("from") for each in ola.news() + phone.news()] == [phone.jid, ola.jid]


def test_a_waiting_contact_request_is_not_shown(harness, ala, separate):
    ala.sends("<presence to='ola@localhost' type='subscribe'/>")
    separate()
    harness.client("ola").available().hears_nothing()


def test_nothing_comes_from_the_chess_port(harness, separate):
    ola, jabber = harness.player("Ola"), harness.client("ola").available()
    ala, guest = harness.player("Ala"), harness.player("ela~1")
    jabber.news()
    separate()
    ala.says("ola", "hej")
    guest.tells(Say("ola", "hej", "Ola", is_opponent=True))
    harness.notifies("Ala", "Ola", "Zaproszenie", "")
    assert [refusal.code for refusal in ala.news() + guest.news()] == ["forbidden"] * 2
    assert ola.news() == []
    jabber.hears_nothing()
    ola.says("ala", "hej")
    assert ala.news() == [Said("Ola", "Ala", "hej")]


def test_ones_own_account_and_the_server_stay_within_reach(ola, separate):
    separate()
    ola.says(ola.bare, "notatka")
    ola.hears("notatka")
    ola.asks("get", PING, "localhost")
