import pytest

from gateway.banned_addresses import BanList
from proto.errors import Refusal
from proto.messages.accounts import SHARD
from proto.messages.address_bans import BanAddress, ListAddressBans, UnbanAddress
from proto.messages.callers import Caller, Role
from services.accounts import address_bans
from services.accounts.service import plan
from tests.support.embedded import embedded


@pytest.fixture
def accounts(tmp_path):
    return embedded(plan, tmp_path)


def listed(accounts):
    return [ban.address for ban in accounts.ask(SHARD, ListAddressBans()).bans]


def refusal(accounts, request, caller=None):
    with pytest.raises(Refusal) as raised:
        accounts.ask(SHARD, request, caller)
    return raised.value.code


@pytest.mark.parametrize(
    ("typed", "stored", "inside", "outside"),
    [
        ("192.0.2.7", "192.0.2.7", "::ffff:192.0.2.7", "192.0.2.8"),
        ("::ffff:192.0.2.7", "192.0.2.7", "192.0.2.7", "::c000:207"),
        ("192.0.2.7/24", "192.0.2.0/24", "192.0.2.255", "192.0.3.0"),
        ("2001:DB8::7", "2001:db8::/64", "2001:db8::1:2:3:4", "2001:db8:0:1::7"),
        ("2001:db8::7/128", "2001:db8::7/128", "2001:db8::7", "2001:db8::8"),
        ("fe80::1%eth0", "fe80::/64", "fe80::2%eth1", ""),
        ("::1", "::/64", "::1", "::ffff:127.0.0.1"),
    ],
)
def test_what_a_ban_covers(accounts, typed, stored, inside, outside):
    assert accounts.ask(SHARD, BanAddress(typed)).address == stored
    accounts.restart()
    bans = BanList(accounts.ask(SHARD, ListAddressBans()).bans)
    assert (bans.covers(inside, 0), bans.covers(outside, 0)) == (True, False)
    accounts.ask(SHARD, UnbanAddress(stored))
    assert listed(accounts) == []


def test_a_ban_runs_out_and_makes_room(accounts, monkeypatch):
    monkeypatch.setattr(address_bans, "MOST_BANS", 1)
    accounts.ask(SHARD, BanAddress("192.0.2.7"))
    ban = accounts.ask(SHARD, BanAddress("192.0.2.7", 5))
    assert [BanList([ban]).covers("192.0.2.7", ban.created + s) for s in (4, 5)] == [True, False]
    assert refusal(accounts, BanAddress("192.0.2.8")) == "too-many-bans"
    accounts.pass_time(6)
    assert refusal(accounts, UnbanAddress("192.0.2.7")) == "unknown-ban"
    accounts.ask(SHARD, BanAddress("192.0.2.8"))
    assert listed(accounts) == ["192.0.2.8"]


def test_the_list_travels_only_when_it_has_changed(accounts):
    known = ListAddressBans(accounts.ask(SHARD, ListAddressBans()).digest)
    accounts.restart()
    assert accounts.ask(SHARD, known).bans is None
    ban = accounts.ask(SHARD, BanAddress("192.0.2.7"))
    assert accounts.ask(SHARD, known).bans == (ban,)


def test_only_the_server_bans_and_only_addresses(accounts):
    for text in ("", "ala", "192.0.2", "192.0.2.0/33", "192.0.2.7:80", "192.0.2.07"):
        assert refusal(accounts, BanAddress(text)) == "bad-address"
    for request in (BanAddress("192.0.2.7"), UnbanAddress("192.0.2.7"), ListAddressBans()):
        assert refusal(accounts, request, Caller(Role.ACCOUNT, "ala", 1)) == "forbidden"
    assert listed(accounts) == []
