"""The service on its real worker and store, with time under the test's control."""

import pytest

from proto.messages import chess as m
from services.chess.arbiter import Arbiter
from services.chess.service import plan
from tests.support.embedded import embedded


class Table:
    def __init__(self, folder, keep=0, **terms):
        self.service = embedded(plan, folder, chess_keep_games=keep)
        self.heard = []
        self.white = self.service.open(m.SHARD, m.Enter("ala~1"), self.heard.append)
        self.black = self.service.open(m.SHARD, m.Enter("ola~1"), lambda _: None)
        self.game = self.say(self.white, m.Invite("ola~1", "white", **terms)).game

    def say(self, conn, request):
        """Returns the last that White has heard."""
        self.service.say(m.SHARD, conn, request)
        self.service.settle()
        return self.heard[-1]

    def start(self, *moves):
        self.say(self.black, m.Accept(self.game))
        for ply, text in enumerate(moves):
            self.move((self.white, self.black)[ply % 2], text)
        return self

    def move(self, conn, text):
        return self.say(conn, m.Move(self.game, text))


def test_clocks_start_once_each_side_has_moved(tmp_path):
    table = Table(tmp_path, clock="10+2").start("e4")
    table.service.pass_time(60)
    position = table.move(table.black, "e5").position
    assert (position.white_ms, position.black_ms, position.running) == (10_000, 10_000, "white")
    table.service.pass_time(3)
    position = table.move(table.white, "Nf3").position
    assert (position.white_ms, position.black_ms, position.running) == (9000, 10_000, "black")


@pytest.mark.parametrize(
    ("fen", "result"),
    [("7k/r7/8/8/8/8/8/1R2K3 w - - 0 1", "0-1"), ("7k/8/8/8/8/8/8/1R2K3 w - - 0 1", "1/2-1/2")],
)
def test_a_fallen_flag_loses_unless_the_opponent_cannot_mate(tmp_path, fen, result):
    table = Table(tmp_path, clock="5", fen=fen).start("Ke2", "Kg8")
    table.service.restart()
    table.service.pass_time(4.9)
    assert isinstance(table.heard[-1], m.Moved)
    table.service.pass_time(0.2)
    assert table.heard[-1] == m.Ended(table.game, result, "timeout", 0, 5000)


def test_a_move_that_arrives_with_the_flag_does_not_count(tmp_path):
    table = Table(tmp_path, clock="5").start("e4", "e5")
    table.service.pass_time(4.9)
    table.service._now += 0.2  # the alarm and the move now fall in one step
    assert table.move(table.white, "Nf3").code == "game-over"
    assert table.heard[-2].reason == "timeout"
    assert table.service.ask(m.SHARD, m.History(table.game)).text == "e2-e4 e7-e5"


def test_a_restart_forgets_no_repetition_offer_or_watcher(tmp_path):
    table = Table(tmp_path).start("Nf3", "Nf6", "Ng1", "Ng8", "Nf3", "Nf6", "Ng1")
    seen = []
    table.say(table.service.open(m.SHARD, m.Enter("ela~1"), seen.append), m.Watch(table.game))
    table.say(table.black, m.Draw(table.game))
    table.service.restart()
    table.move(table.black, "Ng8")
    assert (seen[-1].position.claim, seen[-1].position.draw) == ("repetition", "ola~1")


def test_an_invitation_lapses(tmp_path):
    table = Table(tmp_path)
    table.service._wall += 15 * 24 * 3600
    assert table.say(table.white, m.Cancel(table.game)).code == "unknown-game"


def test_old_games_go_if_the_administrator_says_so_but_never_one_in_play(tmp_path):
    table = Table(tmp_path, keep=2).start("e4")
    games = [table.game]
    for _ in range(4):
        table.game = table.say(table.white, m.Invite("ola~1", "white")).game
        table.start("d4").say(table.black, m.Resign(table.game))
        games.append(table.game)
    kept = table.say(table.white, m.Games()).games
    assert [game.id for game in kept] == [games[4], games[3], games[0]]


def test_an_ordinary_server_has_no_host(tmp_path):
    table = Table(tmp_path)
    assert table.say(table.white, m.Invite("@host")).code == "unknown-player"


def test_the_administrator_sees_starts_moves_and_results(tmp_path):
    table = Table(tmp_path).start("e4")
    table.say(table.black, m.Resign(table.game))
    topics = [event.topic for event in table.service.events if event.topic.startswith("chess")]
    assert topics == ["chess.start", "chess.move", "chess.result"]


def test_a_move_after_the_flag_is_refused_even_while_the_tick_fails(tmp_path, monkeypatch):
    table = Table(tmp_path, clock="5").start("e4", "e5")
    with monkeypatch.context() as broken:
        broken.setattr(Arbiter, "call_flags", lambda _: 1 / 0)
        table.service.pass_time(5.1)
        assert table.move(table.white, "Nf3").text == "The game is over: 0-1, timeout."
    table.service.pass_time(1)
    assert table.heard[-1] == m.Ended(table.game, "0-1", "timeout", 0, 5000)


def test_no_refusal_follows_a_change(tmp_path, caplog):
    table = Table(tmp_path).start()
    game = table.game
    open_one = table.say(table.white, m.Invite()).game
    refused = [
        *(m.Invite(to) for to in ("ala~1", "nobody", "@host")),
        m.Invite(clock="0"),
        m.Invite(fen="8/8/8/8/8/8/8/8 w - - 0 1"),
        m.Accept(open_one),
        m.Decline(open_one),
        m.Cancel(game),
        m.Move(game, "e5"),
        m.Move(game, "d4", sender="ola~1"),
        m.Check(game, "e4", ply=9),
        m.Legal(game, "z9"),
        m.History(game, "morse"),
        m.Games("nobody"),
        *(kind("nothing") for kind in (m.Resign, m.Draw, m.Watch)),
    ]
    assert table.say(table.white, m.Move(game, "e4", key="AAAA")).code == "bad-signature"
    table.service.say(m.SHARD, table.white, m.Move(game, "e4"))  # in the same step as the rest
    for request in refused:
        table.service.say(m.SHARD, table.white, request)
    table.service.settle()
    assert [type(answer) for answer in table.heard[-len(refused) :]] == [m.Error] * len(refused)
    assert table.say(table.white, m.History(game)).text == "e2-e4"
    assert caplog.records == []
