"""Downloading an account's data, deleting it, and a guest's registration."""

import pytest

from proto.errors import Refusal
from proto.messages import accounts
from proto.messages.account_feed import Account, Changes
from proto.messages.callers import Caller, Role
from proto.messages.chat import SHARD, Bind, ExportChat, Listen, Said
from proto.messages.delivery import Closed
from proto.messages.organisers import DeleteAccount
from services.accounts.service import plan as accounts_plan
from services.chat import service as chat_service
from services.chat.rules import limits
from tests.services.chat import ways
from tests.services.chat.harness import Connection, Player, befriend, bodies
from tests.services.chat.ways import ROOM, archive, items, meet
from tests.support.embedded import caller, embedded, exported, register
from tests.support.xmpp import shown

OWN_ROOM = "moj@rooms.localhost"
NOTES = "<query xmlns='jabber:iq:private'><notes xmlns='urn:x'>%s</notes></query>"
ROSTER = "<query xmlns='jabber:iq:roster'/>"


def live(harness, ala, ola):
    """Ala leaves something of every kind, each with the word `stare`."""
    befriend(ala, ola)
    meet(ola, ala)
    admin = "<query xmlns='http://jabber.org/protocol/muc#admin'>%s</query>"
    ola.asks("set", admin % "<item nick='ala' role='moderator'/>", ROOM)
    ala.sends(f"<message to='{ROOM}' type='groupchat'><subject>stare</subject></message>")
    ala.says(ROOM, "stare w pokoju", "groupchat")
    ola.says(ROOM, "moje", "groupchat")
    ala.enters(OWN_ROOM, "ala")
    ala.asks("set", "<vCard xmlns='vcard-temp'><FN>stare</FN></vCard>")
    ala.asks("set", NOTES % "stare")
    ala.says(ola.bare, "stare do Oli")
    ala.says(ala.bare, "stare do siebie")
    ala.says("żaneta@localhost", "stare do Żanety")
    ala.sends(ways.MESSAGES[4].replace("ola@", "żaneta@"))
    ala.sends("<presence type='subscribe' to='żaneta@localhost'/>")
    ala.sends("<presence><priority>-1</priority></presence>")
    ola.says(ala.bare, "stare od Oli")
    ola.asks("get", ROSTER)


def replace_ala(service):
    service.ask(accounts.SHARD, DeleteAccount("ala"))
    return register(service, "ALA")


def part_of(harness, name):
    return exported(harness.service, ExportChat, caller(harness.service.accounts, name))


def test_the_download_has_all_that_is_ones_own(harness, ala, ola, monkeypatch):
    live(harness, ala, ola)
    monkeypatch.setattr(limits, "PAGE_MESSAGES", 1)
    part = part_of(harness, "ala")
    texts = {name: [each.get("text") for each in entries] for name, entries in part.items()}
    assert texts["messages"] == [
        f"stare {x}" for x in ("do Oli", "do siebie", "do Żanety", "od Oli")
    ]
    assert (texts["unread"], texts["room_messages"]) == (["stare od Oli"], ["stare w pokoju"])
    assert [each["subscription"] for each in part["contacts"]] == ["both", "none"]
    assert [each["address"] for each in part["rooms"]] == [OWN_ROOM]
    assert ["stare" in each["xml"] for each in part["documents"]] == [True, True]
    with pytest.raises(Refusal, match="may not"):
        harness.service.ask(SHARD, ExportChat(), Caller(Role.GUEST, "ala~abcdef"))


@pytest.mark.parametrize("seconds", [0, 2], ids=["at once", "when all is erased"])
def test_the_next_owner_of_a_name_starts_with_nothing(harness, ala, ola, seconds):
    live(harness, ala, ola)
    number = replace_ala(harness.service.accounts)
    assert ala.inbox[-1] == Closed()
    ola.awaits(f"<presence from='{ala.jid}' type='unavailable'/>")
    ola.awaits(f"<iq><query><item jid='{ala.bare}' subscription='remove'/></query></iq>")
    harness.service.pass_time(seconds)

    assert not any(part_of(harness, "ala").values())
    new = harness.client("ala", account=number).available()
    ola.sends("<presence><status>hej</status></presence>")
    new.hears_nothing()
    assert (archive(new)[0], items(new, "rooms.localhost")) == ([], [ROOM])
    entry = new.enters(ROOM, "ala")
    assert bodies(entry) == ["moje"] and "stare" not in "".join(map(shown, entry))
    harness.client("żaneta").available().hears_nothing()

    ola.news()
    assert len(ola.asks("get", ROSTER)[0]) == 0
    kept = archive(ola)[0]
    assert bodies(kept) == ["stare do Oli", "stare od Oli"]
    assert "ala@" not in "".join(map(shown, kept))
    new.says(ola.bare, "nowe")
    harness.service.pass_time(2)
    assert bodies(archive(new)[0]) == ["nowe"]
    stored = harness.db.rows("SELECT sender, recipient FROM archive WHERE sender = recipient")
    assert (stored, harness.db.rows("SELECT * FROM mailboxes")) == ([(ROOM, ROOM)], [])


def test_a_login_that_is_ahead_of_the_feed_waits_for_it(steady, tmp_path):
    """The name changed hands while chat was down, and the connection is the first to arrive."""
    ala, ola = steady.client("ala").available(), steady.client("ola").available()
    live(steady, ala, ola)
    old = caller(steady.service.accounts, "ala").account
    accounts_alone = embedded(accounts_plan, tmp_path)
    number = replace_ala(accounts_alone)
    steady.service = embedded(chat_service.plan, tmp_path, accounts=None)
    jabber = Connection(steady, Bind("ALA", "new", "bind", "", number))
    player = Player(steady, Listen("ALA", number))
    player.says("ala", "nowe")
    assert not jabber.inbox and not [each for each in player.news() if type(each) is Said]
    steady.service.connect(accounts_alone)
    steady.service.pass_time(1)
    assert b"ala@localhost/new" in jabber.inbox[0].xml
    assert [each.text for each in player.news() if type(each) is Said] == ["nowe"]
    assert Connection(steady, Listen("Ala", old)).inbox[-1] == Closed()


def test_a_long_archive_goes_in_short_steps_and_outlives_restarts(steady, monkeypatch):
    monkeypatch.setattr("services.chat.storage.erasures._AT_ONCE", 5)
    ala, ola = steady.client("ala").available(), steady.client("ola").available()
    for _ in range(40):
        ala.says(ola.bare, "stare")

    def left():
        return len(steady.db.rows("SELECT id FROM archive WHERE sender = 'ala@localhost'"))

    steady.order(DeleteAccount("ala"))
    steady.service.pass_time(0.03)
    assert 0 < left() < 40
    steady.order(DeleteAccount("ola"))
    steady.service.restart()
    steady.service.pass_time(3)
    assert steady.db.rows("SELECT id FROM archive UNION SELECT id FROM shelves") == []


def test_a_reply_to_a_guest_who_has_registered_reaches_her_account(steady):
    ola = steady.player("Ola")
    ela = Account(99, "Ela", 2**62, former_guest="ela~abcdef")
    steady.service.post("feed", SHARD, Changes(0, (ela,), True))
    player = steady.player("Ela")
    ola.says("ela~abcdef", "rewanż?")
    assert player.news() == [Said("Ola", "Ela", "rewanż?")]
