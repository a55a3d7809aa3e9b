import pytest

from proto.messages.organisers import Mute, SetRole
from tests.services.chat import ways
from tests.services.chat.harness import befriend, bodies
from tests.services.chat.ways import ROOM, kind_of, meet
from tests.support.xmpp import error, shown

TITLE = (
    "<query xmlns='http://jabber.org/protocol/muc#owner'><x xmlns='jabber:x:data' type='submit'>"
    "<field var='muc#roomconfig_roomname'><value>hej</value></field></x></query>"
)
JOIN = "<x xmlns='http://jabber.org/protocol/muc'/>"


@pytest.fixture
def muted(harness, ala, ola):
    meet(ala, ola)
    harness.order(Mute("ala", 10))
    assert "muted you for 10 min" in bodies(ala.news())[0]
    return ala


def test_words_come_back_with_the_reason(muted, ola):
    for stanza in [
        *ways.MESSAGES,
        ways.PRESENCES[1],
        f"<message to='{ROOM}' type='groupchat'><body>hej</body></message>",
        f"<message to='{ROOM}' type='groupchat'><subject>hej</subject></message>",
        f"<presence to='{ROOM}/hej'/>",
        f"<presence to='hej@rooms.localhost/ala'>{JOIN}</presence>",
        f"<iq to='{ROOM}' type='set' id='1'>{TITLE}</iq>",
        "<iq type='set' id='1'><vCard xmlns='vcard-temp'><FN>hej</FN></vCard></iq>",
    ]:
        muted.sends(stanza)
        assert "muted you" in shown(muted.receives(error("forbidden", kind_of(stanza))))
    ola.hears_nothing()


def test_a_typing_notice_is_dropped_in_silence(muted, ola):
    for to, kind in ((ola.bare, "chat"), (ROOM, "groupchat")):
        typing = "<composing xmlns='http://jabber.org/protocol/chatstates'/>"
        muted.sends(f"<message to='{to}' type='{kind}'>{typing}</message>")
    muted.hears_nothing()
    ola.hears_nothing()


def test_presence_passes_without_words(harness, ala, ola):
    befriend(ala, ola)
    meet(ola, ala)
    statuses = [
        f"<presence{to}><show>away</show><status>hej</status></presence>"
        for to in ("", f" to='{ROOM}/ala'")
    ]
    for stanza in statuses:
        ala.sends(stanza)
    ola.news()
    harness.order(Mute("ala", 10))
    ala.news()
    for stanza in statuses:
        ala.sends(stanza)
    assert len(bodies(ala.news())) == 2
    ala.sends(f"<presence to='{ROOM}/ala' type='unavailable'><status>hej</status></presence>")
    ala.enters(ROOM, "hej")
    news = ola.news()
    assert [each.findtext("{*}show") for each in news] == ["away"] * 4 + [None] * 2
    assert "hej" not in "".join(map(shown, news))


def test_a_kick_loses_its_reason(muted, ola):
    item = "<item nick='ola' role='none'><reason>hej</reason></item>"
    muted.asks("set", f"<query xmlns='http://jabber.org/protocol/muc#admin'>{item}</query>", ROOM)
    assert "hej" not in shown(ola.receives("<presence type='unavailable'/>"))


def test_one_who_is_muted_hears_all_and_reaches_organisers(harness, muted, ola):
    ola.says(muted.bare, "cicho")
    muted.hears("cicho")
    harness.order(SetRole("ola", "organiser"))
    muted.says(ola.bare, "przepraszam")
    ola.hears("przepraszam")


def test_it_ends_by_itself(steady):
    ala, ola = steady.player("Ala"), steady.player("Ola")
    steady.order(Mute("ala", 1))
    ala.says("ola", "raz")
    assert [refusal.code for refusal in ala.news()] == ["muted"]
    steady.service.pass_time(70)
    ala.says("ola", "dwa")
    assert [said.text for said in ola.news()] == ["dwa"]
