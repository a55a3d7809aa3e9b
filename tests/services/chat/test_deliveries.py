"""A private message stays the server's until a gateway has written it to a socket."""

from random import Random

import pytest

from proto.messages.chat import Said, Written
from proto.messages.delivery import Closed, More
from services.chat.rules import limits
from tests.services.chat.harness import ChatHarness, bodies

CARBONS = "<enable xmlns='urn:xmpp:carbons:2'/>"


def hint(name):
    return f"<{name} xmlns='urn:xmpp:hints'/>"


def at_next_login(harness):
    again = harness.client("ola", "next").available()
    heard = bodies(again.news())
    again.leaves()
    return heard


def test_unconfirmed_messages_come_once_at_the_next_login_with_their_ids(harness, ala, ola):
    ola.is_stalled = True
    for text in "abc":
        ala.says("ola@localhost", text)
    ids = [stanza.find("{*}stanza-id").get("id") for stanza in ola.news()]
    ola.tells(Written(ola.checkpoints[0]))
    ola.vanishes()
    ala.says("ola@localhost", "d")
    again = harness.client("ola").available()
    late = again.news()
    assert bodies(late) == ["b", "c", "d"]
    assert [stanza.find("{*}stanza-id").get("id") for stanza in late[:2]] == ids[1:]
    assert all(stanza.find("{*}delay") is not None for stanza in late)
    again.vanishes()
    assert at_next_login(harness) == []


def test_offline_messages_stay_until_they_are_confirmed(harness, ala):
    for text in "abc":
        ala.says("ola@localhost", text)
    ola = harness.client("ola")
    ola.is_stalled = True
    ola.available().hears(*"abc")
    assert at_next_login(harness) == []
    ola.tells(Written(ola.checkpoints[0]))
    ola.vanishes()
    assert at_next_login(harness) == ["b", "c"]


def test_an_unconfirmed_message_goes_to_a_client_that_is_there(harness, ala, ola):
    ola.is_stalled = True
    ala.says("ola@localhost", "halo")
    phone = harness.client("ola", "phone").available()
    phone.news()
    ola.vanishes()
    assert bodies(phone.news()) == ["halo"]


@pytest.mark.parametrize("is_copy", [False, True])
@pytest.mark.parametrize("is_seen", [False, True])
def test_one_confirmation_of_several_is_enough(harness, ala, ola, is_copy, is_seen):
    other = harness.client("ola", "phone") if is_copy else harness.player("Ola")
    if is_copy:
        other.asks("set", CARBONS)
    ola.is_stalled, other.is_stalled = True, not is_seen
    ala.says("ola@localhost", "halo")
    other.vanishes()
    ola.vanishes()
    assert at_next_login(harness) == ([] if is_seen else ["halo"])


def test_a_chess_connection_loses_nothing_either(harness):
    ola = harness.player("Ola")
    ola.is_stalled = True
    harness.player("Ala").says("ola", "halo")
    ola.vanishes()
    [said] = harness.player("Ola").news()
    assert (said.text, bool(said.stamp)) == ("halo", True)


def test_a_message_that_a_chess_connection_cannot_show_does_not_stay(harness, ala):
    ala.says("ola@localhost", "")
    assert harness.player("Ola").news() == []
    assert harness.db.rows("SELECT * FROM mailboxes") == []


def test_what_comes_again_is_what_would_have_been_kept_offline(harness, ala, ola):
    ola.is_stalled = True
    ala.says("ola@localhost", "poufne", extra=hint("no-store"))
    ala.says("ola@localhost", "nowina", "headline")
    ala.says("ola@localhost", "poza archiwum", extra=hint("no-permanent-store"))
    harness.notifies("Ala", "Ola", "Zagrasz?")
    ola.vanishes()
    assert at_next_login(harness) == ["poza archiwum", "Zagrasz?"]


def test_a_full_mailbox_still_takes_back_what_was_sent(harness, ala, ola, monkeypatch):
    monkeypatch.setattr(limits, "OFFLINE_MESSAGES", 1)
    ola.is_stalled = True
    for text in "abc":
        ala.says("ola@localhost", text)
    ola.vanishes()
    assert at_next_login(harness) == [*"abc"]


def test_a_new_login_waits_for_the_last_confirmation_of_the_one_that_it_replaces(harness, ala, ola):
    ola.is_stalled = True
    for text in "ab":
        ala.says("ola@localhost", text)
    again = harness.client("ola").available()
    ala.says("ola@localhost", "c")
    ola.says("ala@localhost", "from a connection that has lost its address")
    again.hears_nothing()
    ola.tells(Written(ola.checkpoints[0]))
    ola.vanishes()
    assert bodies(again.news()) == ["b", "c"]
    ala.hears_nothing()


def test_a_new_login_waits_only_briefly_for_a_dead_gateway(harness, ala, ola):
    ola.is_stalled = True
    ala.says("ola@localhost", "halo")
    again = harness.client("ola").available()
    harness.service.pass_time(3.1)
    assert bodies(again.news()) == ["halo"]
    assert ola.inbox[-1] == Closed()


def write(connection, most):
    """Plays a gateway whose socket takes only so many messages. Returns their texts."""
    written = []
    while connection.checkpoints and len(written) < most:
        if isinstance(item := connection.inbox[0], More):
            connection.reads_on()
        elif texts := (
            [connection.inbox.popleft().text] if type(item) is Said else bodies([connection.next()])
        ):
            written += texts
            connection.tells(Written(connection.checkpoints.pop(0)))
    return written


@pytest.mark.parametrize("seed", range(3))
def test_every_message_is_confirmed_once_whatever_ends_the_connections(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(limits, "PAGE_MESSAGES", 3)
    harness, random = ChatHarness(tmp_path), Random(seed)
    ala, ola, written, sent = harness.client("ala"), None, [], []

    for _ in range(150):
        match random.choice(["send"] * 4 + ["write", "write", "log in", "end", "kill"]):
            case "send":
                sent.append(str(len(sent)))
                extra = random.choice(["", "", hint("no-permanent-store")])
                ala.says("ola@localhost", sent[-1], extra=extra)
            case "write" if ola:
                written += write(ola, random.randint(1, 4))
            case "log in" if not ola and random.random() < 0.5:
                ola = harness.player("Ola", is_stalled=True)
            case "log in" if not ola:
                ola = harness.client("ola")
                ola.is_stalled = True
                ola.available()
            case "end" if ola:
                if random.random() < 0.5:
                    ola.leaves()
                    written += write(ola, random.randint(0, 2))
                ola.vanishes()
                ola = None
            case "kill":
                harness.service.restart()
    if ola:
        ola.vanishes()
    last = harness.player("Ola")
    while More() in last.inbox:
        last.reads_on()
    assert written
    assert written + [said.text for said in last.news()] == sent
    assert harness.db.rows("SELECT id FROM mailboxes UNION SELECT id FROM deliveries") == []
