"""Chess moves as text: the many ways in which people write them, and the one way we do.

python-chess's own reader is no help here. It takes null moves and `e2xe4`, and refuses `Ke1-g1`.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import chess

from proto.chess import move_errors
from proto.chess.move_errors import Misplay

_LONGEST = 40
_LETTERS = dict(zip("pnbrqk", chess.PIECE_TYPES, strict=True)) | {
    "s": chess.KNIGHT,
    "g": chess.BISHOP,
    "w": chess.ROOK,
    "h": chess.QUEEN,
}
_WRITTEN: dict[chess.PieceType | None, str] = dict(
    zip(chess.PIECE_TYPES, ["", *"NBRQK"], strict=True)
)
_SIGNS = str.maketrans("‐‑–—−×:", "-----xx")
_MOVE = re.compile(
    r"""(?:\d+\.+\s*)?
    (?: (?P<castling>[o0]-?[o0](?P<long>-?[o0])?)
      | (?P<letter>[pnbrqksgwh])?? (?P<file>[a-h])? (?P<rank>[1-8])? \s* (?P<link>[-x])? \s*
        (?P<target>[a-h][1-8]) (?:[=/(]?(?P<promotion>[pnbrqksgwh])\)?)?
    ) [\s+#!?]* (?:\(?e\.?\s?p\.?\)?[\s+#!?]*)?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_NULL_MOVES = ("--", "0000", "z0", "@@@@")
_SQUARES = {name: square for square, name in enumerate(chess.SQUARE_NAMES)}


class _Reading(NamedTuple):
    """Who moves, by the text before the target."""

    piece: chess.PieceType | None
    file: str
    rank: str


def read(board: chess.Board, text: str) -> chess.Move:
    """The legal move that `text` means. Raises a `Misplay` that says why there is none."""
    if move := _plain(board, text):
        return move
    text = text.strip().translate(_SIGNS)
    found = _MOVE.fullmatch(text) if len(text) <= _LONGEST else None
    if found is None:
        raise move_errors.null_move() if text.lower() in _NULL_MOVES else move_errors.unreadable()
    if found["castling"]:
        return _castling(board, is_long=bool(found["long"]))
    target = _SQUARES[found["target"].lower()]
    moves: list[chess.Move] = []
    misplays = []
    for reading in _readings(found):
        try:
            moves += _moves(board, reading, target)
        except Misplay as misplay:
            misplays.append(misplay)
        if moves and found["rank"]:
            break
    if not moves:
        raise misplays[0]
    if len(moves) > 1:
        choices = ", ".join(sorted(write(board, move) for move in moves))
        raise move_errors.ambiguous(choices)
    if found["link"] in ("x", "X") and not board.is_capture(moves[0]):
        raise move_errors.nothing_to_take(chess.SQUARE_NAMES[target])
    return _promoted(board, moves[0], found["promotion"])


def _plain(board: chess.Board, text: str) -> chess.Move | None:
    """The short way for what programs send: a legal move, as two bare squares."""
    source, target = _SQUARES.get(text[:2]), _SQUARES.get(text[2:].removeprefix("-"))
    if source is None or target is None:
        return None
    for move in board.generate_legal_moves(1 << source, 1 << target):
        if move.to_square == target and not move.promotion:  # `e1h1` would find castling
            return move
    return None


def _readings(found: re.Match[str]) -> Sequence[_Reading]:
    """B, G and H are both files and pieces, so a capital one may have two, the likelier first."""
    letter, file, rank = found["letter"], found["file"] or "", found["rank"] or ""
    as_written = _Reading(_LETTERS[letter.lower()] if letter else None, file.lower(), rank)
    if letter or file not in ("B", "G", "H"):
        return (as_written,)
    as_piece = _Reading(_LETTERS[file.lower()], "", rank)
    if found["target"].isupper() or (rank and found["link"] == "-"):
        return as_written, as_piece
    return (as_piece, as_written) if rank else (as_piece,)


def _moves(board: chess.Board, reading: _Reading, target: chess.Square) -> list[chess.Move]:
    """At least one, all legal. A pawn that has to be promoted becomes a queen for now."""
    piece, file, rank = reading
    source = _SQUARES.get(file + rank)
    if source is None:
        piece = piece or chess.PAWN
        sources = list(_sources(board, piece, reading, target))
    else:
        piece, sources = _piece_on(board, source, piece), [source]
        if piece == chess.KING and (file, abs(target - source)) == ("e", 2) and rank in "18":
            return [_castling(board, is_long=target < source, king=source)]
    is_promoted = piece == chess.PAWN and chess.BB_SQUARES[target] & chess.BB_BACKRANKS
    moves = [chess.Move(each, target, chess.QUEEN if is_promoted else None) for each in sources]
    possible = list(filter(board.is_pseudo_legal, moves))
    if possible and piece == chess.KING and board.is_castling(possible[0]):  # `Kg1` or `e1h1`
        possible = []
    if legal := [move for move in possible if not board.is_into_check(move)]:
        return legal
    if possible:
        raise move_errors.into_check(board.turn)
    if source is None:
        raise move_errors.unreachable(board.turn, piece, chess.SQUARE_NAMES[target])
    raise move_errors.unreachable_from(piece, file + rank, chess.SQUARE_NAMES[target])


def _sources(
    board: chess.Board, piece: chess.PieceType, reading: _Reading, target: chess.Square
) -> Iterator[chess.Square]:
    # `d5` is a push, and never a capture from the side.
    file = reading.file or (chess.SQUARE_NAMES[target][0] if piece == chess.PAWN else "")
    for square in chess.scan_forward(board.pieces_mask(piece, board.turn)):
        name = chess.SQUARE_NAMES[square]
        if name.startswith(file) and name.endswith(reading.rank):
            yield square


def _piece_on(
    board: chess.Board, source: chess.Square, named: chess.PieceType | None
) -> chess.PieceType:
    piece = board.piece_type_at(source)
    if piece is None or board.color_at(source) != board.turn:
        raise move_errors.no_piece(board.turn, chess.SQUARE_NAMES[source])
    if named not in (None, piece):
        raise move_errors.wrong_letter(piece, chess.SQUARE_NAMES[source])
    return piece


def _castling(board: chess.Board, *, is_long: bool, king: chess.Square | None = None) -> chess.Move:
    home = chess.E1 if board.turn else chess.E8
    may = board.has_queenside_castling_rights if is_long else board.has_kingside_castling_rights
    if king not in (None, home) or not may(board.turn):
        raise move_errors.castling_lost()
    move = chess.Move(home, home - 2 if is_long else home + 2)
    if not board.is_legal(move):
        raise move_errors.castling_barred()
    return move


def _promoted(board: chess.Board, move: chess.Move, letter: str | None) -> chess.Move:
    if letter is None:
        if move.promotion:
            raise move_errors.no_promotion(chess.SQUARE_NAMES[move.to_square])
        return move
    piece = _LETTERS[letter.lower()]
    if not move.promotion or piece in (chess.PAWN, chess.KING):
        raise move_errors.bad_promotion()
    return chess.Move(move.from_square, move.to_square, piece)


def write(board: chess.Board, move: chess.Move) -> str:
    text = play(board, move)
    board.pop()
    return text


def play(board: chess.Board, move: chess.Move) -> str:
    """Makes a legal move, and returns it in long algebraic: `f4xe5`, `O-O`, `a7xb8=R+`.

    `board.lan` would make the move a second time, only to see whether it gives check.
    """
    source, target, promotion = squares(move)
    if board.is_castling(move):
        text = "O-O" if target > source else "O-O-O"
    else:
        letter = _WRITTEN[board.piece_type_at(move.from_square)]
        text = f"{letter}{source}{'x' if board.is_capture(move) else '-'}{target}"
        text += f"={promotion.upper()}" if promotion else ""
    board.push(move)
    if board.is_check():
        text += "#" if board.is_checkmate() else "+"
    return text


def squares(move: chess.Move) -> tuple[str, str, str | None]:
    """The source, the target and the promotion, as the protocol names them."""
    promotion = chess.piece_symbol(move.promotion) if move.promotion else None
    return chess.SQUARE_NAMES[move.from_square], chess.SQUARE_NAMES[move.to_square], promotion


def rows(start: str | None, moves: Sequence[str]) -> list[tuple[int, str, str]]:
    """A score sheet: the move's number, White's move and Black's."""
    board = chess.Board(start or chess.STARTING_FEN)
    cells = [*moves] if board.turn or not moves else ["...", *moves]
    pairs = zip_longest(cells[::2], cells[1::2], fillvalue="")
    return [(number, *pair) for number, pair in enumerate(pairs, board.fullmove_number)]


def table(start: str | None, moves: Sequence[str]) -> str:
    lines = [f"{number:3}. {white:10} {black}" for number, white, black in rows(start, moves)]
    return "".join(f"{line.rstrip()}\n" for line in [f"     {'białe':10} czarne", *lines])
