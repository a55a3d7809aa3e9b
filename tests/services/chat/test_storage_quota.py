"""All that chat keeps is charged to whoever sent it."""

import pytest

from tests.services.chat.harness import ChatHarness, bodies
from tests.support.xmpp import error, expect

LONG = "x" * 200_000
ROOM = "sala@rooms.localhost"
NO_STORE = "<no-store xmlns='urn:xmpp:hints'/>"
NO_ARCHIVE = "<no-permanent-store xmlns='urn:xmpp:hints'/>"


@pytest.fixture
def small(tmp_path, caplog):
    yield ChatHarness(tmp_path, storage_quota=1)
    assert not caplog.get_records("call"), "a refusal came after a change"


def stored_bytes(harness):
    columns = {"archive": "stanza", "mailboxes": "stanza", "documents": "content"}
    sums = (f"SELECT sum(length({column})) FROM {table}" for table, column in columns.items())
    return sum(harness.db.row(sql)[0] or 0 for sql in sums)


def document(number):
    query = f"<query xmlns='jabber:iq:private'><d xmlns='urn:{number}'>{LONG}</d></query>"
    return f"<iq type='set' id='d'>{query}</iq>"


@pytest.mark.parametrize(
    "hoard",
    [
        lambda ala, _: ala.says(ala.bare, LONG),
        lambda ala, _: ala.says("ola@localhost", LONG),
        lambda ala, _: ala.says("ola@localhost", LONG, extra=NO_ARCHIVE),
        lambda ala, _: ala.says(ROOM, LONG, "groupchat"),
        lambda ala, number: ala.sends(document(number)),
    ],
    ids=["oneself", "offline", "offline only", "room", "documents"],
)
def test_each_way_to_store_ends_at_the_quota(small, hoard):
    ala = small.client("Ala").available()
    ala.enters(ROOM, "ala")
    for number in range(8):
        hoard(ala, number)
    last = ala.news()[-1]
    expect(last, error("resource-constraint", last.tag.rpartition("}")[2]))
    assert 2**19 < stored_bytes(small) < 2**20


def test_a_full_account_still_receives_and_can_talk_off_the_record(small):
    ala, ola = small.client("Ala").available(), small.client("Ola").available()
    for _ in range(6):
        ala.says(ola.bare, LONG)
    ala.receives(error("resource-constraint", "message"))
    assert len(bodies(ola.news())) == 5
    ola.says(ala.bare, LONG)
    ala.hears(LONG)
    ala.says(ola.bare, LONG, extra=NO_STORE)
    ola.hears(LONG)


def test_rewriting_a_document_costs_only_its_growth(small):
    ala = small.client("Ala")
    for _ in range(8):
        ala.sends(document(0))
        ala.receives("<iq type='result'/>")


def test_a_store_that_is_over_the_quota_opens_and_takes_more(tmp_path):
    ala = ChatHarness(tmp_path, storage_quota=0).client("Ala").available()
    for _ in range(8):
        ala.says(ala.bare, LONG)
    ala.leaves()
    harness = ChatHarness(tmp_path, storage_quota=1)
    ala = harness.client("Ala").available()
    ala.says(ala.bare, LONG)
    ala.hears(LONG)
    assert stored_bytes(harness) > 9 * len(LONG)
