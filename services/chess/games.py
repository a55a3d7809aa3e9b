"""The stored games. One in play is loaded when it is first needed, so a start reads only clocks."""

import math
from dataclasses import astuple
from datetime import UTC, datetime

import chess

from proto.chess.signatures import Signature
from proto.errors import Refusal
from proto.messages.chess import Listed, Listing
from services.chess.rules.game import Ending, Game, Pairing, Played
from services.runtime.database import Database, Row

_MOST_LOADED = 5000
_LARGEST_PAGE = 100
_NO_BOUND = 2**62
_PAIRING = "number, id, white, black, clock, start_fen, started"
_LISTED = "number, id, white, black, final_fen, plies, started, clock, result, reason"
_SIDES = ("white", "black")


class Games:
    def __init__(self, db: Database, keep: int) -> None:
        """A finished game is deleted once `keep` later ones have started. With 0, never."""
        self._db, self._keep_last = db, keep
        self._unwritten: list[Row] = []
        self._loaded: dict[str, Game] = {}
        self.deadlines: dict[str, float] = dict(
            db.rows("SELECT id, deadline FROM games WHERE result IS NULL AND deadline IS NOT NULL")
        )
        self.first_deadline = min(self.deadlines.values(), default=math.inf)
        """No flag falls before this. It may be outdated, which costs one idle `overdue`."""

    def exists(self, game: str) -> bool:
        return self._db.row("SELECT 1 FROM games WHERE id = ?", (game,)) is not None

    def next_number(self) -> int:
        return int(self._db.rows("SELECT COALESCE(MAX(number), 0) + 1 FROM games")[0][0])

    def start(self, pairing: Pairing) -> Game:
        self._db.execute(
            f"INSERT INTO games ({_PAIRING}) VALUES (?, ?, ?, ?, ?, ?, ?)", astuple(pairing)
        )
        if self._keep_last:
            self._forget(pairing.number - self._keep_last)
        return self._hold(Game(pairing))

    def get(self, game: str) -> Game:
        return self._loaded.get(game) or self._load(game)

    def played(self, pairing: Pairing) -> list[Played]:
        self.flush()
        return [
            Played(chess.Move.from_uci(uci), text, Signature(key, sig) if key else None)
            for uci, text, key, sig in self._db.rows(
                "SELECT uci, notation, key, sig FROM moves WHERE game = ? ORDER BY ply",
                (pairing.number,),
            )
        ]

    def add_move(self, game: Game, played: Played) -> None:
        key, sig = played.signature or (None, None)
        self._unwritten.append(
            (game.pairing.number, len(game.moves), played.move.uci(), played.text, key, sig)
        )

    def flush(self) -> None:
        if self._unwritten:
            self._db.execute_many("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?)", self._unwritten)
            self._unwritten = []

    def save(self, game: Game) -> None:
        """All but the moves: the clock, the offer and the ending."""
        pairing, deadline = game.pairing, game.deadline
        left = [game.clock.left[side] if game.clock else None for side in (True, False)]
        self._db.execute(
            "UPDATE games SET white_left = ?, black_left = ?, deadline = ?, draw_offer = ?"
            " WHERE number = ?",
            (*left, deadline, game.draw_offer, pairing.number),
        )
        if deadline is not None:
            self.deadlines[pairing.id] = deadline
            self.first_deadline = min(self.first_deadline, deadline)
        if game.ending:
            self._db.execute(
                "UPDATE games SET result = ?, reason = ?, final_fen = ?, plies = ?"
                " WHERE number = ?",
                (*game.ending, game.fen, len(game.moves), pairing.number),
            )
            self.deadlines.pop(pairing.id, None)
            self._loaded.pop(pairing.id, None)

    def overdue(self, now: float) -> list[Game]:
        """The caller ends each of them."""
        later = (deadline for deadline in self.deadlines.values() if deadline > now)
        self.first_deadline = min(later, default=math.inf)
        return [self.get(game) for game, deadline in self.deadlines.items() if deadline <= now]

    def in_play(self, player: str) -> list[str]:
        """Their ids, oldest first."""
        select = "SELECT number, id FROM games WHERE result IS NULL AND {} = ?"
        rows = [row for side in _SIDES for row in self._db.rows(select.format(side), (player,))]
        return [game for _, game in sorted(rows)]

    def have_met(self, white: str, black: str) -> bool:
        select = "SELECT 1 FROM games WHERE white = ? AND black = ? LIMIT 1"
        return self._db.row(select, (white, black)) is not None

    def page(self, player: str | None, before: int | None, limit: int) -> Listing:
        """A player's games or, with no player, all in play. Newest first."""
        limit = max(1, min(limit, _LARGEST_PAGE))
        select = (
            f"SELECT {_LISTED} FROM games WHERE {{}} AND number < ? ORDER BY number DESC LIMIT ?"
        )
        bounds = (before or _NO_BOUND, limit + 1)
        if player is None:
            rows = self._db.rows(select.format("result IS NULL"), bounds)
        else:
            sides = [self._db.rows(select.format(f"{s} = ?"), (player, *bounds)) for s in _SIDES]
            rows = sorted(sides[0] + sides[1], reverse=True)
        following = rows[limit - 1][0] if len(rows) > limit else None
        return Listing(player, following, tuple(map(self._listed, rows[:limit])))

    def _listed(self, row: Row) -> Listed:
        _, game, white, black, fen, ply, started, clock, result, reason = row
        if result is None:
            live = self.get(game)
            fen, ply = live.fen, len(live.moves)
        stamp = f"{datetime.fromtimestamp(started, UTC):%Y-%m-%dT%H:%M:%SZ}"
        return Listed(game, white, black, fen, ply, stamp, clock, result, reason)

    def _load(self, game_id: str) -> Game:
        row = self._db.row(
            f"SELECT {_PAIRING}, white_left, black_left, deadline, draw_offer, result, reason"
            " FROM games WHERE id = ?",
            (game_id,),
        )
        if row is None:
            raise Refusal("unknown-game", "There is no game with this id.")
        *settled, white_left, black_left, deadline, draw_offer, result, reason = row
        pairing = Pairing(*settled)
        game = Game(pairing, self.played(pairing))
        game.draw_offer = draw_offer
        if game.clock and white_left is not None:
            game.clock.left = {chess.WHITE: white_left, chess.BLACK: black_left}
            game.clock.deadline = deadline
        if result is None:
            return self._hold(game)
        game.ending = Ending(result, reason)
        return game

    def _forget(self, until: int) -> None:
        """A few at a time, so that a lowered setting stalls nobody."""
        self.flush()
        old = self._db.rows(
            "SELECT number FROM games WHERE number <= ? AND result IS NOT NULL"
            " ORDER BY number LIMIT 20",
            (until,),
        )
        self._db.execute_many("DELETE FROM moves WHERE game = ?", old)
        self._db.execute_many("DELETE FROM games WHERE number = ?", old)

    def _hold(self, game: Game) -> Game:
        if len(self._loaded) >= _MOST_LOADED:
            del self._loaded[next(iter(self._loaded))]
        self._loaded[game.pairing.id] = game
        return game
