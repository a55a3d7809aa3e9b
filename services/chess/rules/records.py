"""A game's history, in each format."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import starmap

import chess

from proto.chess import notation
from proto.errors import Refusal
from proto.messages.chess import History, Ply, Record
from services.chess.rules.game import Ending, Pairing, Played

_PLIES_PER_PAGE = 1000

_Page = Iterator[tuple[int, chess.Board, Played]]
"""Each move with its number and the position before it."""


def record(
    asked: History, pairing: Pairing, played: Sequence[Played], ending: Ending | None, site: str
) -> Record:
    form = asked.format.strip().lower()
    outcome = ending or (None, None)
    found = Record(pairing.id, form, pairing.white, pairing.black, pairing.start, *outcome)
    last = asked.after + _PLIES_PER_PAGE
    following = last if last < len(played) else None
    match form:
        case "moves":
            found.text = " ".join(each.text for each in played)
        case "table":
            found.text = notation.table(pairing.start, [each.text for each in played])
        case "pgn":
            tags = _tags(pairing, ending, site)
            result = None if following else tags["Result"]
            page = _replayed(pairing, played[:last], asked.after)
            found.text, found.next = _pgn({} if asked.after else tags, page, result), following
        case "plies":
            page = _replayed(pairing, played[:last], asked.after)
            found.plies, found.next = tuple(starmap(_ply, page)), following
        case _:
            raise Refusal("bad-request", "The format is moves, plies, table or pgn.")
    return found


def _replayed(pairing: Pairing, played: Sequence[Played], after: int) -> _Page:
    board = pairing.board()
    for number, each in enumerate(played, 1):
        if number > after:
            yield number, board.copy(stack=False), each
        board.push(each.move)


def _ply(number: int, board: chess.Board, played: Played) -> Ply:
    board.push(played.move)
    squares, signed = notation.squares(played.move), played.signature or (None, None)
    return Ply(number, played.text, *squares, board.fen(), board.is_check(), *signed)


def _tags(pairing: Pairing, ending: Ending | None, site: str) -> dict[str, str]:
    tags = {
        "Event": "Tawerna",
        "Site": site,
        "Date": f"{datetime.fromtimestamp(pairing.started, UTC):%Y.%m.%d}",
        "Round": "-",
        "White": pairing.white,
        "Black": pairing.black,
        "Result": ending.result if ending else "*",
        "GameId": pairing.id,
        "TimeControl": pairing.clock or "-",
    }
    if pairing.start:
        tags |= {"SetUp": "1", "FEN": pairing.start}
    if ending:
        tags["Termination"] = "time forfeit" if ending.reason == "timeout" else "normal"
    return tags


def _pgn(tags: Mapping[str, str], page: _Page, result: str | None) -> str:
    """Pages join into one file: the first has the tags, and the last has the result."""
    from chess.pgn import StringExporter  # here: it brings asyncio, and would slow every restart

    exporter = StringExporter()
    for name, value in tags.items():
        exporter.visit_header(name, value)
    exporter.end_headers()
    for _, board, (move, _, signature) in page:
        exporter.visit_move(board, move)
        if signature:
            exporter.visit_comment(signature.as_comment())
    if result:
        exporter.visit_result(result)
    return exporter.result() + "\n"
