"""What a zone posts arrives, whatever fails at either end."""

import pytest

from proto.messages import accounts, mud
from services.accounts.storage.accounts import AccountStore
from services.mud import service
from tests.services.mud.game import Game


def standing(game, name):
    return game.service.accounts.ask(accounts.SHARD, accounts.CheckName(name)).state


def fail(*_):
    raise RuntimeError("broken")


def test_names_are_reserved_after_the_zone_that_posted_them_failed_to_load(tmp_path, monkeypatch):
    game = Game(tmp_path)
    game.edit("dom.toml", "Marta", "Berta")
    with monkeypatch.context() as broken:
        broken.setattr(service, "NpcAi", fail)
        game.start()
        assert standing(game, "berta") == "free"
    game.wait(2)
    assert standing(game, "berta") == "reserved"


def test_names_are_reserved_after_the_accounts_service_failed_to(tmp_path, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(AccountStore, "reserve", fail)
        game = Game(tmp_path)
        assert standing(game, "marta") == "free"
    game.service.accounts.pass_time(10)
    assert standing(game, "marta") == "reserved"


@pytest.mark.parametrize("walk", [[], ["e"]])
def test_the_closure_reaches_a_zone_that_failed_to_handle_it(game, ala, monkeypatch, walk):
    ala.does("opisz", *walk)
    other = "mud/dom" if walk else "mud/bagna"
    with monkeypatch.context() as broken:
        broken.setattr(service.Sessions, "leave", fail)
        game.service.ask(other, mud.Shut())
    assert ala.is_connected
    game.wait(2)
    assert not ala.is_connected
