"""Why a typed chess move is refused."""

import chess

from proto.errors import Refusal
from proto.text.wording import Phrase, phrase

_COLORS = {chess.WHITE: phrase("white"), chess.BLACK: phrase("black")}
_PIECES = {
    chess.PAWN: phrase("pawn"),
    chess.KNIGHT: phrase("knight"),
    chess.BISHOP: phrase("bishop"),
    chess.ROOK: phrase("rook"),
    chess.QUEEN: phrase("queen"),
    chess.KING: phrase("king"),
}


class Misplay(Refusal):
    """A move that cannot be read, or that the rules forbid."""

    def __init__(self, why: Phrase, code: str = "illegal-move") -> None:
        super().__init__(code, why.key, **why.arguments)


def unreadable() -> Misplay:
    why = phrase("That is not a move. Write one like e2-e4, Nf3, O-O or a7-a8=Q.")
    return Misplay(why, "bad-notation")


def null_move() -> Misplay:
    return Misplay(phrase("A player cannot pass."), "bad-notation")


def two_moves() -> Misplay:
    return Misplay(phrase("The text and the squares name different moves."), "bad-notation")


def no_piece(color: chess.Color, source: str) -> Misplay:
    why = phrase("There is no {color} piece on {source}.", color=_COLORS[color], source=source)
    return Misplay(why)


def wrong_letter(piece: chess.PieceType, source: str) -> Misplay:
    why = phrase("The piece on {source} is a {piece}.", source=source, piece=_PIECES[piece])
    return Misplay(why)


def unreachable(color: chess.Color, piece: chess.PieceType, target: str) -> Misplay:
    side, name = _COLORS[color], _PIECES[piece]
    why = phrase("No {color} {piece} can reach {target}.", color=side, piece=name, target=target)
    return Misplay(why)


def unreachable_from(piece: chess.PieceType, source: str, target: str) -> Misplay:
    why = phrase(
        "The {piece} on {source} cannot reach {target}.",
        piece=_PIECES[piece],
        source=source,
        target=target,
    )
    return Misplay(why)


def into_check(color: chess.Color) -> Misplay:
    why = phrase("The {color} king would be in check after that move.", color=_COLORS[color])
    return Misplay(why)


def nothing_to_take(target: str) -> Misplay:
    return Misplay(phrase("There is nothing to take on {target}.", target=target))


def castling_lost() -> Misplay:
    return Misplay(phrase("Castling needs a king and a rook that have not moved."))


def castling_barred() -> Misplay:
    why = phrase(
        "Castling needs a clear way, and the king may not be in check or cross an attacked square."
    )
    return Misplay(why)


def bad_promotion() -> Misplay:
    why = phrase("Only a pawn on the last rank is promoted, to a queen, rook, bishop or knight.")
    return Misplay(why)


def no_promotion(target: str) -> Misplay:
    why = phrase("Say what the pawn becomes, as in {target}=Q.", target=target)
    return Misplay(why, "promotion-required")


def ambiguous(choices: str) -> Misplay:
    why = phrase("More than one piece can do that. Choose: {choices}.", choices=choices)
    return Misplay(why, "ambiguous-move")
