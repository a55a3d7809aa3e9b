"""Nobody can keep a player from being invited, or bury her in invitations."""

import pytest

from proto.messages import chess as m
from services.chess.rules import invitations
from services.chess.service import plan
from tests.support.embedded import embedded


@pytest.fixture
def service(tmp_path):
    return embedded(plan, tmp_path, accounts=["ola"])


def visit(service, name, address="", invitations=0):
    """Logs in, invites ola so many times, and leaves. Returns all that it has heard."""
    heard = []
    conn = service.open(m.SHARD, m.Enter(name, address=address), heard.append)
    for _ in range(invitations):
        service.say(m.SHARD, conn, m.Invite("ola"))
    service.close(m.SHARD, conn)
    service.settle()
    return heard[:-1]


def inviters(service):
    return [invitation.sender for invitation in visit(service, "ola")]


def test_one_sender_has_only_a_few_places(service):
    answers = visit(service, "pest~1", invitations=200)
    assert [answer.code for answer in answers[10:]] == ["too-many-invitations"] * 190
    visit(service, "ala~1", invitations=1)
    assert inviters(service) == ["pest~1"] * 10 + ["ala~1"]


def test_the_guests_of_one_address_displace_only_each_other(service):
    visit(service, "far~1", "192.0.2.1", 1)
    visit(service, "classmate", "192.0.2.2", 1)
    for number in range(100):
        visit(service, f"pest~{number}", "192.0.2.2", 1)
    service.restart()
    visit(service, "ala~1", "192.0.2.2", 1)
    assert inviters(service) == [
        *("far~1", "classmate"),
        *(f"pest~{number}" for number in range(71, 100)),
        "ala~1",
    ]


def test_a_full_list_loses_an_invitation_from_the_busiest_address(service):
    visit(service, "far", "192.0.2.1", 1)
    visit(service, "classmate", "192.0.2.2", 1)
    for number in range(21):
        visit(service, f"pest{number}", "192.0.2.2", 10)
    heard = []
    service.open(m.SHARD, m.Enter("ola"), heard.append)
    visit(service, "ala", "192.0.2.3", 1)
    *_, cancelled, invitation = heard
    assert (type(cancelled), cancelled.sender[:4]) == (m.Cancelled, "pest")
    assert invitation.sender == "ala"
    senders = inviters(service)
    assert len(senders) == invitations.MOST_RECEIVED and senders[:2] == ["far", "classmate"]
