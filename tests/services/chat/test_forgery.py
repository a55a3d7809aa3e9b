"""Nobody can appear as someone else."""

import pytest

from tests.services.chat.test_archive import query
from tests.services.chat.test_rooms import MUC, ROOM, occupant
from tests.support.xmpp import error, expect

FORGED = "from='żaneta@localhost/x'"
WORDS = f"<message xmlns='jabber:client' {FORGED}><body>to ja</body></message>"


@pytest.fixture
def harness(steady):
    return steady


def test_carbons_and_the_archive_name_the_true_sender(harness, ala, ola):
    phone = harness.client("ola", "phone")
    phone.asks("set", "<enable xmlns='urn:xmpp:carbons:2'/>")
    ala.sends(f"<message {FORGED} to='ola@localhost' type='chat'><body>to ja</body></message>")
    true = f"<forwarded><message from='{ala.jid}'/></forwarded>"
    phone.receives(f"<message from='ola@localhost'><received>{true}</received></message>")
    [found], _ = phone.request("set", query())
    expect(found, f"<message from='ola@localhost'><result>{true}</result></message>")


@pytest.mark.parametrize(
    ("name", "namespace"), [("sent", "carbons:2"), ("received", "carbons:2"), ("result", "mam:2")]
)
def test_a_forged_carbon_or_archive_result_is_refused(ala, ola, name, namespace):
    ala.enters(ROOM, "Ala")
    ola.enters(ROOM, "Ola")
    forwarded = f"<forwarded xmlns='urn:xmpp:forward:0'>{WORDS}</forwarded>"
    copy = f"<{name} xmlns='urn:xmpp:{namespace}'>{forwarded}</{name}>"
    for to, kind in ((ola.bare, "chat"), (f"{ROOM}/Ola", "chat"), (ROOM, "groupchat")):
        ala.sends(f"<message to='{to}' type='{kind}'>{copy}</message>")
        ala.awaits(error("forbidden", "message"))
    ola.hears_nothing()


def test_a_forged_roster_push_is_refused(ala, ola):
    push = "<query xmlns='jabber:iq:roster'><item jid='ala@localhost' name='Żaneta'/></query>"
    ala.asks("set", push, ola.jid, error("forbidden"))
    ola.hears_nothing()


def test_only_a_room_says_who_invites(ala, ola):
    ala.says(ola.bare, "wejdź", extra=f"<x xmlns='{MUC}#user'><invite {FORGED}/></x>")
    assert ola.hears("wejdź").find("{*}x") is None


@pytest.mark.parametrize("nick", ["Żaneta", " ŻANETA ", "Ż\uff41neta", "żaneta@localhost"])
def test_an_accounts_name_is_nobody_elses_nick(ala, nick):
    expect(*ala.enters(ROOM, nick), error("conflict", "presence"))
    ala.enters(ROOM, "Ala")
    ala.sends(f"<presence to='{ROOM}/{nick}'/>")
    ala.receives(error("conflict", "presence"))


def test_a_rooms_history_and_archive_name_the_author_behind_a_nick(ala, ola):
    ala.enters(ROOM, "Gość")
    ala.says(ROOM, "hej", "groupchat", f"<x xmlns='{MUC}#user'><item jid='{ola.jid}'/></x>")
    ala.leaves()
    own, told, _ = ola.enters(ROOM, "Gość")
    expect(own, occupant("Gość", 110))
    [found], _ = ola.request("set", query(), ROOM)
    for message in (told, found):
        assert [item.get("jid") for item in message.iter("{*}item")] == [ala.jid]
