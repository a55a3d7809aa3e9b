import chess
import pytest

from proto.chess import notation
from proto.chess.move_errors import Misplay

START = chess.STARTING_FEN
OPEN = "r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1"
PROMOTING = "1n5k/P7/8/8/8/8/8/K7 w - - 0 1"
CROSSED = "4k3/8/8/8/8/2p2p2/1P1B2P1/4K2B w - - 0 1"
KNIGHTS = "4k3/8/8/8/8/8/8/N1N1K3 w - - 0 1"

SPELLINGS = {
    (START, "e2-e4"): ["e4", "e2e4", "E2-E4", "e2–e4", " e2 - e4\r\n", "Pe2-e4", "1. e4!?", "E4"],
    (START, "Ng1-f3"): ["Nf3", "g1f3", "g1-f3", "Sg1-f3", "Sf3", "G1-F3", "nf3", "Ngf3", "N1f3+"],
    (START, "b2-b4"): ["b4", "B4", "B2-B4", "B2B4"],
    (START, "h2-h4"): ["H2-H4", "h4"],
    (OPEN, "O-O"): ["0-0", "o-o", "Ke1-g1", "e1g1", "O–O", "OO"],
    (OPEN, "O-O-O"): ["0-0-0", "o-o-o", "Ke1-c1", "e1c1"],
    (OPEN, "e5xd6"): ["exd6", "e5:d6", "e5-d6", "e5xd6 e.p.", "exd6e.p.", "ed6", "E5XD6", "e5×d6"],
    (OPEN, "Ra1xa8+"): ["Rxa8", "Wa1:a8+", "a1a8", "Ra1-a8#"],
    (PROMOTING, "a7xb8=R+"): ["axb8=R", "a7b8r", "a7:b8W", "a7xb8(R)"],
    (PROMOTING, "a7-a8=Q"): ["a7a8q", "a7-a8H", "a8=Q", "a8Q"],
    (PROMOTING, "a7-a8=B"): ["a7a8b", "a8G"],
    (CROSSED, "b2xc3"): ["bxc3", "B2XC3"],
    (CROSSED, "Bd2xc3"): ["Bxc3", "Gxc3", "G:c3", "bd2xc3", "BD2XC3", "Gd2-c3"],
    (CROSSED, "g2xf3"): ["gxf3", "GXF3"],
    (KNIGHTS, "Na1-b3"): ["Nab3", "a1b3"],
}


@pytest.mark.parametrize(("fen", "written"), SPELLINGS)
def test_every_spelling_means_the_move_that_we_write(fen, written):
    board = chess.Board(fen)
    for spelling in [written, *SPELLINGS[fen, written]]:
        assert notation.write(board, notation.read(board, spelling)) == written, spelling


@pytest.mark.parametrize(
    ("fen", "text", "code", "why"),
    [
        (START, "", "bad-notation", "not a move"),
        (START, "e9", "bad-notation", "not a move"),
        (START, "e2-e4 e7-e5", "bad-notation", "not a move"),
        (START, "Q@e4", "bad-notation", "not a move"),
        *((START, null, "bad-notation", "pass") for null in ("--", "0000", "Z0")),
        (START, "Nf5", "illegal-move", "No white knight can reach f5."),
        (START, "Bg1-f3", "illegal-move", "The piece on g1 is a knight."),
        (START, "e2xe4", "illegal-move", "nothing to take on e4"),
        (START, "e7-e5", "illegal-move", "no white piece on e7"),
        (START, "e2-e5", "illegal-move", "The pawn on e2 cannot reach e5."),
        (START, "e2e2", "illegal-move", "cannot reach"),
        (START, "e2-e4=Q", "illegal-move", "last rank"),
        (START, "O-O", "illegal-move", "clear way"),
        (KNIGHTS, "O-O", "illegal-move", "have not moved"),
        (OPEN, "e1h1", "illegal-move", "cannot reach h1"),
        (OPEN, "Kg1", "illegal-move", "No white king"),
        (START, "Kae2", "illegal-move", "No white king"),
        (OPEN, "d6", "illegal-move", "No white pawn"),
        (CROSSED, "Gxf3", "illegal-move", "No white bishop"),
        (CROSSED, "Ke2", "illegal-move", "would be in check"),
        (CROSSED, "BXC3", "ambiguous-move", "Bd2xc3, b2xc3"),
        (KNIGHTS, "Nb3", "ambiguous-move", "Na1-b3, Nc1-b3"),
        (PROMOTING, "a7-a8", "promotion-required", "a8=Q"),
        (PROMOTING, "a8=K", "illegal-move", "to a queen"),
    ],
)
def test_a_refusal_says_why(fen, text, code, why):
    with pytest.raises(Misplay) as refused:
        notation.read(chess.Board(fen), text)
    assert refused.value.code == code
    assert why in refused.value.text


def test_the_table_has_two_numbered_columns():
    assert notation.table(None, ["f2-f4", "e7-e5", "f4xe5"]).splitlines() == [
        "     białe      czarne",
        "  1. f2-f4      e7-e5",
        "  2. f4xe5",
    ]


def test_a_table_that_starts_with_black_keeps_its_columns():
    start = "4k3/8/8/8/8/8/8/R3K3 b - - 0 12"
    assert notation.rows(start, ["Ke8-e7", "Ra1-a2"]) == [(12, "...", "Ke8-e7"), (13, "Ra1-a2", "")]
