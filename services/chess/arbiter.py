"""All that happens at the board: each act is judged by the rules, stored and announced."""

import chess

from proto.chess import notation
from proto.chess.move_errors import Misplay, Why
from proto.chess.signatures import Signature
from proto.errors import Refusal
from proto.messages.base import Message
from proto.messages.chess import Checked, DrawOffered, Move
from proto.messages.chess_events import GameEnded, MovePlayed
from services.chess.games import Games
from services.chess.hall import Hall
from services.chess.rules import views
from services.chess.rules.game import Game
from services.runtime.context import Context


class Arbiter:
    def __init__(self, context: Context, hall: Hall, games: Games) -> None:
        self._context, self._hall, self._games = context, hall, games

    def move(self, player: str, request: Move) -> None:
        game, now = self._games.get(request.game), self._context.now
        move = self._meant(game, player, request)
        is_signed = request.key or request.sig
        signature = Signature(request.key or "", request.sig or "") if is_signed else None
        offer = game.draw_offer
        played = game.play(move, signature, now)
        self._games.add_move(game, played)
        self._tell(game, views.moved(game, played, now))
        self._context.publish(MovePlayed(request.game, player, len(game.moves), played.text))
        if game.clock or game.ending or game.draw_offer != offer:
            self._settle(game)

    def check(self, player: str, request: Move) -> Checked:
        game = self._games.get(request.game)
        return views.checked(game, self._meant(game, player, request))

    def resign(self, player: str, game_id: str) -> None:
        game = self._games.get(game_id)
        game.resign(player, self._context.now)
        self._settle(game)

    def draw(self, player: str, game_id: str) -> None:
        game = self._games.get(game_id)
        game.draw(player, self._context.now)
        if not game.ending:
            self._tell(game, DrawOffered(game_id, player))
        self._settle(game)

    def call_flags(self) -> None:
        if self._games.first_deadline <= self._context.now:
            for game in self._games.overdue(self._context.now):
                game.flag(self._context.now)
                self._settle(game)

    def _meant(self, game: Game, player: str, request: Move) -> chess.Move:
        game.require_turn(player, request.ply)
        board = game.board
        opponent = game.pairing.player(not board.turn)
        if request.to and not self._hall.means(request.to, opponent):
            raise Refusal("wrong-recipient", f"Your opponent in this game is {opponent}.")
        if not (request.source and request.target):
            return notation.read(board, request.text)
        parts = request.piece, request.source, request.target, request.promotion
        move = notation.read(board, "".join(part or "" for part in parts))
        if request.text.strip() and notation.read(board, request.text) != move:
            raise Misplay(Why.TWO_MOVES, board.turn)
        return move

    def _settle(self, game: Game) -> None:
        self._games.save(game)
        if ending := game.ending:
            pairing = game.pairing
            self._tell(game, views.ended(game, ending, self._context.now))
            self._context.publish(GameEnded(pairing.id, pairing.white, pairing.black, *ending))

    def _tell(self, game: Game, message: Message) -> None:
        pairing = game.pairing
        self._hall.tell(pairing.id, (pairing.white, pairing.black), message)
