"""Release 263fa4d wrote `released.sql`, and then gave the answers in `released.json`."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from proto import records
from proto.messages import marynarz as bus
from proto.messages.base import unpack
from proto.messages.public import view
from services.marynarz.records import ConnectionState, SavedGame
from services.marynarz.service import plan
from services.runtime.migrate import folder_of, migrate
from tests.support import databases, released_store
from tests.support.embedded import embedded

SHOWN = json.loads(Path(__file__).with_name("released.json").read_text())
*FINISHED, LIVE = SHOWN["replays"]


@pytest.fixture
def folder(tmp_path):
    released_store.install(Path(__file__).with_name("released.sql"), tmp_path, "marynarz")
    return tmp_path


def test_finished_games_and_the_leaderboard_are_as_they_were(folder):
    service = embedded(plan, folder)
    assert view(service.ask(bus.SHARD, bus.GetLeaderboard())) == SHOWN["leaderboard"]
    for replay in FINISHED:
        assert view(service.ask(bus.SHARD, bus.GetReplay(replay["game"]["id"]))) == replay


def test_the_game_in_play_is_kept_as_interrupted_and_stored_as_a_record(folder):
    service, number = embedded(plan, folder), LIVE["game"]["id"]
    replay = view(service.ask(bus.SHARD, bus.GetReplay(number)))
    assert (replay["game"]["interrupted"], replay["rounds"][:1]) == (True, LIVE["rounds"])
    [(state,)] = service.db.rows("SELECT state FROM games WHERE id = ?", (number,))
    assert [player.login for player in records.load(SavedGame, state).players] == ["x", "y", "z"]


def test_a_connections_state_moves_from_its_hello_to_a_record(folder):
    with closing(databases.connect(folder, "marynarz")) as db:
        migrate(db, "marynarz", folder_of("marynarz"))
        rows = db.rows("SELECT hello, state FROM connections")
    states = {unpack(hello).login: records.load(ConnectionState, state) for hello, state in rows}
    assert states["y"] == ConnectionState(arrival=1, errors=2)
    assert (states["pierwszy"], states["drugi"]) == (ConnectionState(), ConnectionState(arrival=1))
