"""Replies that would not fit a connection at once."""

import io
import json
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from random import Random
from urllib.request import urlopen

import chess.pgn
import pytest

from tests.clients.szachy.console import Szachy
from tests.support.chess import resume, start_game


@cache
def marathon(plies):
    """Both sides put off each capture and pawn move for as long as the rules let them."""
    random, board = Random(0), chess.Board()
    while len(board.move_stack) < plies:
        moves = list(board.legal_moves)
        random.shuffle(moves)
        is_due = board.halfmove_clock > 120
        moves.sort(key=lambda move: (board.is_zeroing(move) != is_due, board.is_capture(move)))
        board.push(next(move for move in moves if not board.gives_check(move)))
    return board.move_stack


def play_in_all(games, white, black, moves):
    for ply, move in enumerate(moves):
        (white, black)[ply % 2].sends(*(f'<move game="{game}">{move}</move>' for game in games))
        for player in (white, black):
            assert all(player.line().startswith("<move ") for _ in games)


@pytest.mark.long
def test_a_very_long_game_is_exported_in_pages(tmp_path, port, ala, ola):
    game, pages, cursor = start_game(ala, ola), [], "0"
    play_in_all([game], ala, ola, marathon(1010))
    while cursor:
        ala.asks("history", game=game, format="pgn", after=cursor)
        pages.append(ala.gets("history"))
        cursor = pages[-1].get("next")
    text = "".join(page.text for page in pages)
    assert (len(pages), text.count("[Event "), text.count(" *")) == (2, 1, 1)
    assert list(chess.pgn.read_game(io.StringIO(text)).mainline_moves()) == marathon(1010)

    with Szachy(tmp_path, "--console", "--port", port) as watcher:
        watcher.types(f"watch {game}", "save long.pgn")
    assert (tmp_path / "long.pgn").read_text() == text


@pytest.mark.long
def test_a_login_brings_every_game_however_many_pages_they_take(port, ala, ola):
    games = [start_game(ala, ola) for _ in range(110)]
    play_in_all(games, ala, ola, marathon(100))
    with resume(port, ala) as back:
        for game in games:
            back.gets("game", id=game, ply=100)
        back.hears_nothing()


@pytest.mark.long
def test_a_crowd_reads_a_very_long_game_while_it_is_played(server, ala, ola):
    game, worker = start_game(ala, ola), server.pid("chess")
    *moves, last = marathon(1010)[:1001]
    play_in_all([game], ala, ola, moves)
    url = f"http://127.0.0.1:{server.ports['web']}/api/chess/history?game={game}&format=plies"

    def plies():
        with urlopen(url) as answer:
            return len(json.load(answer)["plies"])

    with ThreadPoolExecutor(30) as crowd:
        answers = [crowd.submit(plies) for _ in range(30)]
        play_in_all([game], ala, ola, [last])
    assert [answer.result() for answer in answers] == [1000] * 30
    assert server.pid("chess") == worker
