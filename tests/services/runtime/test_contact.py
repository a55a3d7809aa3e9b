"""Who may reach and see whom."""

from dataclasses import replace
from itertools import product

import pytest

from proto.messages.account_feed import Account, Changes
from proto.messages.accounts import SHARD
from proto.messages.callers import Role
from services.runtime.contact import Barrier, barrier, blocks_address, may_see
from tests.services.runtime.test_directory import alone
from tests.services.runtime.toolbox import A, Player, script

NOW, DOMAIN = 1000.0, "szkola.example"
GUEST, NOBODY = "Trener~abc234", ""
PUPIL = Account(1, "Ala", 1, groups=(7, 8), is_supervised=True)
CLASSMATE = Account(2, "Ola", 2, groups=(8,), is_supervised=True)
HELPER = Account(3, "Ela", 3, groups=(7,))
OTHER_PUPIL = Account(4, "Jan", 4, groups=(9,), is_supervised=True)
STRANGER = Account(5, "Obcy", 5)
ORGANISER = Account(6, "Trener", 6, role=Role.ORGANISER)
ACCOUNTS = PUPIL, CLASSMATE, HELPER, OTHER_PUPIL, STRANGER, ORGANISER


def both_ways(one, other):
    return barrier(one, other, DOMAIN, NOW), barrier(other, one, DOMAIN, NOW)


@pytest.mark.parametrize("other", [PUPIL, CLASSMATE, HELPER, ORGANISER])
def test_a_supervised_account_meets_its_groups_and_the_organisers(other):
    assert both_ways(PUPIL, other) == (None, None) and may_see(other, PUPIL)


@pytest.mark.parametrize("other", [OTHER_PUPIL, STRANGER, GUEST, NOBODY, "trener"])
def test_and_nobody_else(other):
    assert both_ways(PUPIL, other) == (Barrier.SUPERVISED,) * 2 and not may_see(other, PUPIL)


def test_others_meet_freely_and_everyone_sees_them():
    for one, other in product((HELPER, STRANGER, ORGANISER, GUEST), repeat=2):
        assert both_ways(one, other) == (None, None)
        assert may_see(PUPIL, other) and may_see(NOBODY, other)


@pytest.mark.parametrize("other", [HELPER, ORGANISER, GUEST])
@pytest.mark.parametrize(
    "blocks",
    [{"blocked_names": ("ela", "trener", "trener~abc234")}, {"blocked_addresses": (DOMAIN,)}],
)
def test_a_block_holds_both_ways_and_hides_nobody(other, blocks):
    owner = replace(STRANGER, **blocks)
    assert both_ways(owner, other) == (Barrier.BLOCKING, Barrier.BLOCKED)
    assert may_see(other, owner) and both_ways(owner, owner) == (None, None)


def test_the_muted_reach_only_organisers_until_their_time_is_up():
    muted = replace(STRANGER, muted_until=NOW + 1)
    assert both_ways(muted, HELPER) == both_ways(muted, GUEST) == (Barrier.MUTED, None)
    assert both_ways(muted, ORGANISER) == (None, None)
    assert barrier(muted, HELPER, DOMAIN, NOW + 1) is None


def test_a_sender_cannot_tell_a_block_from_supervision():
    codes = [each.refusal().code for each in Barrier]
    assert codes == ["forbidden", "blocked", "forbidden", "muted"]


@pytest.mark.parametrize(
    ("entry", "covered"),
    [
        ("x@far.example/a", ["x@far.example/a"]),
        ("x@far.example", ["x@far.example/a", "x@far.example"]),
        ("far.example/a", ["x@far.example/a", "far.example/a"]),
        ("far.example", ["x@far.example/a", "x@far.example", "far.example/a", "far.example"]),
    ],
)
def test_addresses_match_as_in_xep_0191(entry, covered):
    owner = replace(STRANGER, blocked_addresses=(entry,), blocked_names=("x",))
    tried = "x@far.example/a", "x@far.example", "far.example/a", "far.example", "x@a.far.example"
    assert [each for each in tried if blocks_address(owner, each, DOMAIN)] == covered
    assert blocks_address(owner, f"x@{DOMAIN}/phone", DOMAIN)


def test_a_service_asks_by_name(tmp_path):
    service = alone(tmp_path)
    gone = Account(7, "Iza", 7, is_supervised=True, is_deleted=True)
    muted = Account(8, "Iza", 8, muted_until=4e9)
    service.post(SHARD, A, Changes(0, (*ACCOUNTS, gone, muted), True))

    def ask(follower):
        known = follower.context.accounts
        return (
            [known.may_contact(name, "ALA") for name in ("ola", "Obcy", GUEST, "trener")],
            [known.may_see(name, "ala") for name in ("ola", NOBODY)],
            [sorted(known.hidden_from(name)) for name in (NOBODY, "ela", "trener")],
            [known.is_muted("iza"), known.may_contact("iza", "obcy"), known.is_muted(GUEST)],
        )

    assert Player(service, A).sends(script(ask))[0] == (
        (True, False, False, True),
        (True, False),
        (("ala", "jan", "ola"), ("jan", "ola"), ()),
        (True, False, False),
    )
