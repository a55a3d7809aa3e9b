"""One game, from its first move to its result."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import chess

from proto.chess import notation
from proto.chess.signatures import Signature, signed_bytes
from proto.errors import Refusal
from services.chess.rules.board import automatic_ending, claimable_draw, fen_after
from services.chess.rules.clock import Clock

_RESULTS = {chess.WHITE: "1-0", chess.BLACK: "0-1", None: "1/2-1/2"}


@dataclass(frozen=True, slots=True)
class Pairing:
    """All that is settled when a game starts."""

    number: int
    id: str
    white: str
    black: str
    clock: str | None
    start: str | None
    """The FEN, unless it is the usual one."""
    started: float

    def board(self) -> chess.Board:
        return chess.Board(self.start or chess.STARTING_FEN)

    def player(self, side: chess.Color) -> str:
        return self.white if side else self.black


class Played(NamedTuple):
    move: chess.Move
    text: str
    signature: Signature | None


class Ending(NamedTuple):
    result: str
    reason: str


class Game:
    def __init__(self, pairing: Pairing, played: Iterable[Played] = ()) -> None:
        self.pairing = pairing
        self.board = pairing.board()
        self.moves: list[str] = []
        self.clock = Clock.of(pairing.clock) if pairing.clock else None
        self.draw_offer: str | None = None
        self.ending: Ending | None = None
        self._signing: set[chess.Color] = set()
        for each in played:
            self.board.push(each.move)
            self._record(each)
        self.fen = self.board.fen()

    @property
    def deadline(self) -> float | None:
        return self.clock.deadline if self.clock else None

    @property
    def is_check(self) -> bool:
        return self.moves[-1][-1] in "+#" if self.moves else self.board.is_check()

    def side_of(self, player: str) -> chess.Color:
        """For a player who wants to act, so the game must be in play."""
        if player not in (self.pairing.white, self.pairing.black):
            raise Refusal("not-your-game", "You do not play in this game.")
        self.require_in_play()
        return player == self.pairing.white

    def require_in_play(self) -> None:
        if self.ending:
            raise Refusal("game-over", f"The game is over: {', '.join(self.ending)}.")

    def require_turn(self, player: str, ply: int | None) -> None:
        side = self.side_of(player)
        if ply not in (None, len(self.moves) + 1):
            raise Refusal("wrong-ply", f"The next ply is {len(self.moves) + 1}, not {ply}.")
        if side != self.board.turn:
            raise Refusal("not-your-turn", f"It is {self.pairing.player(not side)}'s turn.")

    def play(self, move: chess.Move, signature: Signature | None, now: float) -> Played:
        """`move` is legal, and its player's flag has not fallen."""
        self._check(signature, move)
        mover = self.board.turn
        played = Played(move, notation.play(self.board, move), signature)
        self._record(played)
        self.fen = fen_after(self.board, move, self.fen)
        if self.draw_offer != self.pairing.player(mover):
            self.draw_offer = None
        if self.clock:
            self.clock.press(mover, now)
            if len(self.moves) == 2:
                self.clock.start(self.board.turn, now)
        if ending := automatic_ending(self.board, played.text):
            self._end(*ending, now)
        return played

    def resign(self, player: str, now: float) -> None:
        self._end(not self.side_of(player), "resignation", now)

    def draw(self, player: str, now: float) -> None:
        """Claims a draw, accepts one or offers one: the first that is possible."""
        opponent = self.pairing.player(not self.side_of(player))
        if reason := claimable_draw(self.board):
            self._end(None, reason, now)
        elif self.draw_offer == opponent:
            self._end(None, "agreement", now)
        else:
            self.draw_offer = player

    def flag(self, now: float) -> None:
        """The side to move has run out of time."""
        other = not self.board.turn
        self._end(None if self.board.has_insufficient_material(other) else other, "timeout", now)

    def _check(self, signature: Signature | None, move: chess.Move) -> None:
        if signature is None:
            if self.board.turn in self._signing:
                raise Refusal("bad-signature", "You have signed in this game, so sign every move.")
            return
        signed = signed_bytes(self.pairing.id, len(self.moves) + 1, self.fen, move.uci())
        if not signature.covers(signed):
            raise Refusal("bad-signature", "The signature does not match this move and key.")

    def _record(self, played: Played) -> None:
        if played.signature:
            self._signing.add(not self.board.turn)
        self.moves.append(played.text)
        if self.board.halfmove_clock == 0:
            self.board.clear_stack()  # no earlier position can come again

    def _end(self, winner: chess.Color | None, reason: str, now: float) -> None:
        self.ending, self.draw_offer = Ending(_RESULTS[winner], reason), None
        if self.clock:
            self.clock.stop(self.board.turn, now)
