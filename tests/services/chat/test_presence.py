from services.chat.rules import limits
from tests.services.chat.harness import befriend
from tests.support.xmpp import error

AWAY = "<show>away</show><status>obiad</status>"


def test_contacts_see_each_change_and_strangers_see_none(harness, ala, ola):
    befriend(ala, ola)
    stranger = harness.client("żaneta").available()
    ala.sends(f"<presence>{AWAY}</presence>")
    ola.receives(f"<presence from='{ala.jid}' to='{ola.jid}'>{AWAY}</presence>")
    ala.sends("<presence type='unavailable'><status>pa</status></presence>")
    ola.receives("<presence type='unavailable'><status>pa</status></presence>")
    ala.leaves()
    ola.hears_nothing()
    stranger.hears_nothing()


def test_a_new_resource_sees_its_contacts_and_its_siblings_and_they_see_it(harness, ala, ola):
    befriend(ala, ola)
    ala.sends(f"<presence>{AWAY}</presence>")
    phone = harness.client("ola", "phone").available()
    phone.receives(f"<presence from='{ala.jid}'>{AWAY}</presence>", f"<presence from='{ola.jid}'/>")
    phone.leaves()
    for other in (ala, ola):
        other.awaits(f"<presence from='{phone.jid}' type=''/>")
        other.receives(f"<presence from='{phone.jid}' type='unavailable'/>")


def test_whoever_got_presence_directly_hears_when_it_ends(ala, ola):
    ala.sends("<presence to='ola@localhost'/>")
    ola.receives(f"<presence from='{ala.jid}' type=''/>")
    ala.sends(f"<presence>{AWAY}</presence>")
    ala.leaves()
    ola.receives(f"<presence from='{ala.jid}' type='unavailable'/>")


def test_a_contact_may_probe(ala, ola):
    befriend(ala, ola)
    ala.sends("<presence type='probe' to='ola@localhost'/>")
    ala.receives(f"<presence from='{ola.jid}' type=''/>")


def test_an_untidy_presence_counts_as_an_ordinary_one(harness, ala):
    ola = harness.client("ola")
    ola.sends("<presence xml:lang='en'><show/><status/><priority>wysoki</priority></presence>")
    ala.says("ola@localhost", "hej")
    ola.awaits("<message><body>hej</body></message>")


def test_a_wrong_or_overlong_presence_is_refused(ala):
    ala.sends("<presence type='invisible'/>")
    ala.sends(f"<presence><status>{'x' * limits.PRESENCE_CHARACTERS}</status></presence>")
    ala.receives(error("bad-request", "presence"), error("policy-violation", "presence"))


def test_a_crowd_of_long_presences_fits_a_newcomers_unread_output(steady):
    for number in range(40):
        crowd = steady.client("ala", f"r{number}")
        crowd.sends(f"<presence><status>{'ż' * 8000}</status></presence>")
    sizes = [len(message.tail) for message in crowd.inbox]
    assert len(sizes) == 40
    assert sum(sizes) < 2 * limits.PAGE_BYTES


def test_a_probe_of_one_resource_tells_of_no_other(harness, ala, ola):
    befriend(ala, ola)
    harness.client("ola", "phone").available()
    ala.news()
    ala.sends(f"<presence type='probe' to='{ola.jid}'/>")
    ala.sends("<presence type='probe' to='ola@localhost/gone' id='p'/>")
    ala.receives(
        f"<presence from='{ola.jid}' type=''/>",
        "<presence from='ola@localhost/gone' type='unavailable' id='p'/>",
    )


def test_a_directed_presence_keeps_its_address(ala, ola):
    for to in (ola.bare, ola.jid):
        ala.sends(f"<presence to='{to}'/>")
        ola.receives(f"<presence from='{ala.jid}' to='{to}'/>")
