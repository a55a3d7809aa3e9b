"""Long games are replayed off the step, and finished ones only once."""

import chess
import pytest

from proto.messages import chess as m
from proto.messages.delivery import More
from services.chess import game_store
from services.chess.rules import history
from services.chess.sized_cache import SizedCache
from tests.services.chess.test_long_games import marathon
from tests.services.chess.test_service import Table

LONG = game_store.SHORT_GAME + 2
MOVES = [move.uci() for move in marathon(LONG + 4)]


class SlowWork:
    """Keeps the service's background tasks from running until `finish`."""

    def __init__(self, service):
        self._service, self._background = service, service.worker.background
        self.tasks = []
        self._background.submit = lambda task, owner: self.tasks.append(task)

    def finish(self):
        del self._background.submit
        for task in self.tasks:
            self._background.submit(task, "")
        self._service.settle()


def visitor(table, name="ela~1"):
    heard = []
    return table.service.open(m.SHARD, m.Enter(name), heard.append), heard


def fen_after(plies):
    board = chess.Board()
    for move in MOVES[:plies]:
        board.push_uci(move)
    return board.fen()


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path, clock="600").start(*MOVES[:LONG])


def test_a_short_game_needs_no_slow_work(tmp_path):
    table = Table(tmp_path).start(*MOVES[: game_store.SHORT_GAME])
    table.service.restart()
    work = SlowWork(table.service)
    for form in ("moves", "table", "plies", "pgn"):
        assert table.say(table.white, m.History(table.game, form)).format == form
    assert work.tasks == []


def test_a_game_goes_on_during_its_replay_and_the_history_misses_no_move(table):
    reader, heard = visitor(table)
    work = SlowWork(table.service)
    table.say(reader, m.History(table.game, "plies"))
    table.say(reader, m.Who())
    [task] = work.tasks
    task.run(lambda: table.service.db)
    task.is_done, work.tasks = False, []  # it has read the moves, and is still replaying them
    assert table.move(table.white, MOVES[LONG]).ply == LONG + 1
    assert heard == []
    task.is_done = table.service.worker.background.has_results = True
    work.finish()
    assert [type(answer) for answer in heard] == [m.Record, m.Online]
    assert [ply.number for ply in heard[0].plies] == list(range(1, LONG + 2))
    assert heard[0].plies[-1].fen == fen_after(LONG + 1)


def test_a_finished_game_is_replayed_once_for_all_who_ask(table, monkeypatch):
    table.say(table.black, m.Resign(table.game))
    replays, page = [], history.page
    monkeypatch.setattr(history, "page", lambda *given: replays.append(1) or page(*given))
    readers = [visitor(table) for _ in range(5)]
    for conn, _ in readers:
        table.service.say(m.SHARD, conn, m.History(table.game, "plies"))
    table.service.settle()
    work = SlowWork(table.service)
    assert table.say(table.white, m.Watch(table.game)).position.fen == fen_after(LONG)
    again = table.say(table.white, m.History(table.game, "plies"))
    assert (len(again.plies), again.result) == (LONG, "1-0")
    assert [heard for _, heard in readers] == [[again]] * 5
    assert (replays, work.tasks) == ([1], [])


@pytest.mark.parametrize("asked", [m.Watch, m.Legal, m.Resign, m.History])
def test_after_a_restart_a_long_game_is_loaded_off_the_step(table, asked):
    table.service.restart()
    work, before = SlowWork(table.service), len(table.heard)
    table.say(table.white, asked(table.game))
    assert (len(work.tasks), len(table.heard)) == (1, before)
    work.finish()
    assert type(table.heard[-1]) in (m.GameState, m.Options, m.Ended, m.Record)
    assert len(table.heard) == before + 1


def test_a_login_shows_a_long_game_after_its_replay(table):
    table.service.restart()
    conn, heard = visitor(table, "ala~1")
    table.service.settle()
    assert heard == [More((table.game,))]
    table.say(conn, heard[0])
    assert (heard[-1].position.fen, heard[-1].position.running) == (fen_after(LONG), "white")


def test_a_list_of_many_unloaded_games_is_replayed_off_the_step(table, monkeypatch):
    monkeypatch.setattr(game_store, "_MOST_REPLAYED_AT_ONCE", LONG - 1)
    table.service.restart()
    work = SlowWork(table.service)
    table.say(table.white, m.Games())
    assert len(work.tasks) == 1
    work.finish()
    assert [(game.fen, game.ply) for game in table.heard[-1].games] == [(fen_after(LONG), LONG)]


def test_a_flag_falls_in_a_long_game_that_nobody_has_loaded(table):
    table.service.restart()
    table.service.pass_time(601)
    assert (table.heard[-1].result, table.heard[-1].reason) == ("0-1", "timeout")


def test_the_cache_keeps_what_was_used_last_within_its_bytes():
    cache = SizedCache(10)
    cache.put("a", 1, size=4)
    cache.put("b", 2, size=4)
    cache.get("a")
    cache.put("c", 3, size=4)
    assert [cache.get(key) for key in "abc"] == [1, None, 3]
    cache.put("d", 4, size=11)
    assert cache.get("d") is None
