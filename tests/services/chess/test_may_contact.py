"""Every way to invite someone asks `may_contact`."""

import pytest

from proto.messages import chess as m
from proto.messages.accounts import HOST
from services.chess.service import plan
from services.runtime.contact import Barrier
from services.runtime.directory import Directory
from tests.support.embedded import embedded


@pytest.fixture
def service(tmp_path):
    return embedded(plan, tmp_path, accounts=["ala", "ola"], chess_host_secret="sesame")


def keep_ala_from_ola(monkeypatch):
    barriers = {("ala", "ola"): Barrier.BLOCKED}
    monkeypatch.setattr(Directory, "barrier", lambda _, *pair: barriers.get(pair))


def log_in(service, name, *requests):
    """Returns all that the connection hears, now and later. Ola is the host."""
    heard = []
    conn = service.open(m.SHARD, m.Enter(name, is_host=name == "ola"), heard.append)
    for request in requests:
        service.say(m.SHARD, conn, request)
    service.settle()
    return heard


@pytest.mark.parametrize("to", ["ola", "OLA@localhost", HOST])
def test_an_invitation_is_refused(service, monkeypatch, to):
    keep_ala_from_ola(monkeypatch)
    ola = log_in(service, "ola")
    assert [answer.code for answer in log_in(service, "ala", m.Invite(to))] == ["forbidden"]
    assert ola == []


@pytest.mark.parametrize("to", ["ola", HOST, None])
def test_an_earlier_one_or_a_link_is_neither_shown_nor_accepted(service, monkeypatch, to):
    [invitation] = log_in(service, "ala", m.Invite(to))
    keep_ala_from_ola(monkeypatch)
    heard = log_in(service, "ola", m.Watch(invitation.game), m.Accept(invitation.game))
    assert [answer.code for answer in heard] == ["forbidden"] * 2


def test_accepting_is_contact_too(service, monkeypatch):
    [invitation] = log_in(service, "ola", m.Invite())
    keep_ala_from_ola(monkeypatch)
    assert [each.code for each in log_in(service, "ala", m.Accept(invitation.game))] == [
        "forbidden"
    ]
