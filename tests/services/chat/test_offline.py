from proto.messages.chat import Said
from proto.messages.delivery import More
from services.chat.rules import limits
from tests.services.chat.harness import bodies
from tests.support.xmpp import error


def test_offline_messages_come_once_in_order_at_the_first_non_negative_presence(harness, ala):
    ola = harness.client("ola")
    ala.says("ola@localhost", "raz")
    ola.available(-1)
    ala.says("ola@localhost", "dwa", "normal")
    ola.hears_nothing()
    ola.available(0)
    ola.receives(
        "<message from='ala@localhost/test'><body>raz</body><delay from='localhost'/></message>"
    )
    ola.hears("dwa")
    ola.leaves()
    harness.client("ola").available().hears_nothing()


def test_typing_and_headlines_are_not_kept(harness, ala):
    typing = "<composing xmlns='http://jabber.org/protocol/chatstates'/>"
    ala.sends(f"<message to='ola@localhost' type='chat'>{typing}</message>")
    ala.says("ola@localhost", "nowina", "headline")
    ala.hears_nothing()
    harness.client("ola").available().hears_nothing()


def test_a_long_backlog_comes_in_pages_and_new_messages_wait_their_turn(harness, ala):
    texts = [str(number) * 90_000 for number in range(5)]
    for text in texts:
        ala.says("ola@localhost", text)
    ola = harness.client("ola").available()
    assert len(ola.inbox) == 3
    ala.says("ola@localhost", "nowa")
    while More() in ola.inbox:
        ola.reads_on()
    assert bodies(ola.news()) == [*texts, "nowa"]


def test_pages_that_were_not_asked_for_wait_for_the_next_login(harness, ala):
    for letter in "abc":
        ala.says("ola@localhost", letter * 90_000)
    harness.client("ola").available().leaves()
    assert bodies(harness.client("ola").available().news()) == ["c" * 90_000]


def test_a_full_mailbox_refuses_and_loses_nothing(steady):
    ala = steady.client("ala")
    texts = [str(number) for number in range(limits.OFFLINE_MESSAGES)]
    ala.sends("".join(f"<message to='ola@localhost'><body>{n}</body></message>" for n in texts))
    ala.says("ola@localhost", "za dużo")
    ala.receives(error("service-unavailable", "message"))
    ola = steady.player("Ola")
    while More() in ola.inbox:
        ola.reads_on()
    assert [said.text for said in ola.news()] == texts


def test_invitations_never_fill_a_mailbox(steady):
    for number in range(limits.OFFLINE_NOTICES + 2):
        steady.notifies("Ala", "Ola", str(number))
    steady.player("Ala").says("ola", "hej")
    assert [type(said) for said in steady.player("Ola").news()] == [Said]
    heard = bodies(steady.client("ola").available().news())
    assert heard == [str(number + 2) for number in range(limits.OFFLINE_NOTICES)]


def test_words_that_may_not_be_stored_come_back_when_nobody_reads(harness, ala):
    for to in ("ola@localhost", "ola@localhost/gone"):
        ala.says(to, "poufne", extra="<no-store xmlns='urn:xmpp:hints'/>")
        ala.receives(error("service-unavailable", "message"))
    ola = harness.client("ola").available()
    ala.says("ola@localhost", "teraz", extra="<no-store xmlns='urn:xmpp:hints'/>")
    ola.hears("teraz")


def test_a_message_that_waits_is_copied_to_a_client_that_only_watches(harness, ala):
    watcher, arriving = harness.client("ola", "watch").available(-1), harness.client("ola")
    for client in (watcher, arriving):
        client.asks("set", "<enable xmlns='urn:xmpp:carbons:2'/>")
    ala.says("ola@localhost", "halo")
    assert bodies([watcher.receives("<message><received/></message>")]) == ["halo"]
    arriving.hears_nothing()
    assert bodies(arriving.available().news()) == ["halo"]


def test_an_offline_message_has_only_the_servers_delay(harness, ala):
    own = "<delay xmlns='urn:xmpp:delay' from='localhost' stamp='1999-01-01T00:00:00Z'/>"
    ala.says("ola@localhost", "dawno", extra=own)
    [delay] = harness.client("ola").available().hears("dawno").findall("{*}delay")
    assert not delay.get("stamp").startswith("1999")
