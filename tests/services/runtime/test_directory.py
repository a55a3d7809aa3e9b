"""The feed of account changes, between the real accounts service and a small follower."""

from dataclasses import replace

import pytest

from proto.messages.account_feed import Account, Changes
from proto.messages.accounts import SHARD, Login, Register
from proto.messages.organisers import SetBan, SetPassword
from proto.messages.processes import GATEWAYS
from services.accounts.service import plan as accounts_plan
from services.runtime.account_follower import PATIENCE
from tests.services.accounts import released
from tests.services.runtime.toolbox import PLAN, A, B, Careful, Player, script
from tests.support.embedded import PASSWORD, embedded


class Follower(Careful):
    def account_changed(self, account):
        self.write(f"{account.name} banned" if account.is_banned else account.name)


def follower_plan(_):
    return replace(PLAN, shards=[A, B], build=Follower, follows_accounts=True)


def alone(folder):
    """The follower, while the accounts service is down."""
    return embedded(follower_plan, folder, accounts=None)


def finds(name, how="look_up"):
    def run(service):
        account = getattr(service.context.accounts, how)(name)
        return account.name if account else "-"

    run.__name__ = f"{how} {name}"
    return script(run)


def heard_by(service, shard):
    return Player(service, shard).sends(script(Follower.written))[0]


def posts_waiting(service, peer):
    service.pass_time(1.1)  # until acknowledged rows are deleted
    rows = service.db.rows("SELECT last_item - first_item + 1 FROM outbox WHERE peer = ?", (peer,))
    return sum(count for (count,) in rows)


def test_each_shard_hears_of_each_change_once(tmp_path):
    service = embedded(follower_plan, tmp_path, accounts=["Ala"])
    for order in (Register("Ola", PASSWORD), SetBan("ala", True), SetPassword("ola", PASSWORD)):
        service.accounts.ask(SHARD, order)
        service.restart()
    assert heard_by(service, A) == heard_by(service, B) == ("Ala", "Ola", "Ala banned", "Ola")
    number = service.accounts.ask(SHARD, Login("ola", PASSWORD)).account
    asked = finds("ALA", "find"), finds(number, "by_id"), finds("ela"), finds("a b")
    assert Player(service, A).sends(*asked) == ["Ala", "Ola", "-", "-"]


def test_a_name_waits_for_the_whole_first_fill_after_an_upgrade(tmp_path, caplog):
    released.write_store(tmp_path, [f"Uczen{number}" for number in range(1100)])
    service = alone(tmp_path)
    player, other = Player(service, A), Player(service, A)
    assert player.sends(finds("uczen1099"), finds("nikt")) == []
    assert other.sends(finds("uczen0", "find")) == ["-"]
    service.connect(embedded(accounts_plan, tmp_path))
    assert player.sends() == ["Uczen1099", "-"]
    assert caplog.messages == []


def test_an_account_whose_news_is_still_on_its_way_is_found(tmp_path):
    service = embedded(follower_plan, tmp_path)
    deliver, service.accounts.send = (
        service.accounts.send,
        lambda target, message: target.startswith(GATEWAYS) and deliver(target, message),
    )
    service.accounts.ask(SHARD, Register("Ola", PASSWORD))
    player = Player(service, A)
    assert player.sends(finds("ola", "find"), finds("ola")) == ["-"]
    service.accounts.send = deliver
    service.accounts.pass_time(1)
    assert player.sends() == ["Ola"]


def test_without_accounts_known_names_work_and_others_are_not_denied(tmp_path):
    embedded(follower_plan, tmp_path, accounts=["Ala"])
    service = alone(tmp_path)
    player = Player(service, A)
    assert player.sends(finds("ala")) == ["Ala"]
    backlogs = set()
    for _ in range(3):
        assert player.sends(finds("ola")) == []
        service.pass_time(PATIENCE + 0.5)
        assert player.sends() == ["unavailable"]
        service.restart()
        backlogs.add(posts_waiting(service, SHARD))
    assert len(backlogs) == 1


def test_one_page_waits_for_a_service_that_is_switched_off(tmp_path):
    embedded(follower_plan, tmp_path)
    accounts = embedded(accounts_plan, tmp_path)
    for number in range(5):
        accounts.ask(SHARD, Register(f"gracz{number}", PASSWORD))
    assert posts_waiting(accounts, A) == 1
    service = alone(tmp_path)
    service.connect(accounts)
    assert heard_by(service, A) == tuple(f"gracz{number}" for number in range(5))


@pytest.mark.parametrize("shard", [A, B])
def test_a_stale_page_undoes_nothing_and_one_past_a_gap_is_not_taken(tmp_path, shard):
    service = alone(tmp_path)
    made, deleted = Account(1, "Ala", 10), Account(1, "Ala", 20, 20, is_deleted=True)
    service.post(SHARD, A, Changes(0, (deleted, Account(2, "ALA", 30)), True))
    service.post(SHARD, shard, Changes(0, (made,), True))
    service.post(SHARD, shard, Changes(40, (Account(3, "Ola", 50),), True))
    asked = finds("ala", "find"), finds(1, "by_id"), finds("ola", "find")
    assert Player(service, shard).sends(*asked) == ["ALA", "-", "-"]
    assert heard_by(service, A) == ("Ala", "ALA")
