"""Why a typed chess move is refused, in English and in Polish."""

from enum import Enum

import chess

from proto.errors import Refusal

_POLISH_PIECES = ("", "pion", "skoczek", "goniec", "wieża", "hetman", "król")


class Why(Enum):
    UNREADABLE = (
        "bad-notation",
        "That is not a move. Write one like e2-e4, Nf3, O-O or a7-a8=Q.",
        "To nie jest zapis ruchu. Napisz na przykład e2-e4, Sf3, O-O albo a7-a8=H.",
    )
    NULL_MOVE = ("bad-notation", "A player cannot pass.", "Nie można pominąć ruchu.")
    TWO_MOVES = (
        "bad-notation",
        "The text and the squares name different moves.",
        "Zapis i pola wskazują różne ruchy.",
    )
    NO_PIECE = (
        "illegal-move",
        "There is no {color} piece on {source}.",
        "Na {source} nie stoi twoja bierka.",
    )
    WRONG_LETTER = (
        "illegal-move",
        "The piece on {source} is a {piece}.",
        "Na {source} stoi {piece}.",
    )
    UNREACHABLE = (
        "illegal-move",
        "No {color} {piece} can reach {target}.",
        "Na {target} nie dojdzie {piece}.",
    )
    UNREACHABLE_FROM = (
        "illegal-move",
        "The {piece} on {source} cannot reach {target}.",
        "Z {source} {piece} nie dojdzie na {target}.",
    )
    INTO_CHECK = (
        "illegal-move",
        "The {color} king would be in check after that move.",
        "Po tym ruchu twój król byłby w szachu.",
    )
    NOTHING_TO_TAKE = (
        "illegal-move",
        "There is nothing to take on {target}.",
        "Na {target} nie ma czego bić.",
    )
    CASTLING_LOST = (
        "illegal-move",
        "Castling needs a king and a rook that have not moved.",
        "Do roszady król i wieża muszą stać nieruszone.",
    )
    CASTLING_BARRED = (
        "illegal-move",
        "Castling needs a clear way, and the king may not be in check or cross an attacked square.",
        "Do roszady droga musi być wolna, a król nie może być w szachu ani mijać atakowanego pola.",
    )
    BAD_PROMOTION = (
        "illegal-move",
        "Only a pawn on the last rank is promoted, to a queen, rook, bishop or knight.",
        "Promuje się tylko piona na ostatniej linii: na hetmana, wieżę, gońca albo skoczka.",
    )
    NO_PROMOTION = (
        "promotion-required",
        "Say what the pawn becomes, as in {target}=Q.",
        "Dopisz, na co promujesz piona, na przykład {target}=H.",
    )
    AMBIGUOUS = (
        "ambiguous-move",
        "More than one piece can do that. Choose: {choices}.",
        "Pasuje więcej niż jedna bierka. Wybierz: {choices}.",
    )


class Misplay(Refusal):
    def __init__(self, why: Why, color: chess.Color, piece: int = chess.PAWN, **facts: str) -> None:
        code, english, polish = why.value
        names = {"color": chess.COLOR_NAMES[color], "piece": chess.piece_name(piece)}
        super().__init__(code, english.format(**names, **facts))
        self.polish = polish.format(piece=_POLISH_PIECES[piece], **facts)
