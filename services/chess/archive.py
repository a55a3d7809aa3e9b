"""What anyone may read: lists of games, and a game's history."""

from dataclasses import replace
from typing import NamedTuple

from proto.errors import Refusal
from proto.messages.accounts import is_account
from proto.messages.callers import Caller, Role
from proto.messages.chess import DELETED, Games, History, Listing, Live, Record
from services.chess.game_store import SHORT_GAME, GameStore, stored_moves
from services.chess.presence import Presence
from services.chess.rules import history, views
from services.chess.rules.game import Ending, Game, Pairing, Played
from services.chess.sized_cache import SizedCache
from services.chess.visibility import Sight
from services.runtime.context import Context
from services.runtime.database import Database
from services.runtime.handlers import on_request

_CACHED_BYTES = 16 * 1024 * 1024
_RECORD_BYTES, _PLY_BYTES = 1024, 600
"""Upper estimates of the memory that a `Record` and a signed `Ply` take."""


class _Wanted(NamedTuple):
    """A page of history. It stays the same while a game goes on, so one wait for it is enough."""

    pairing: Pairing
    ending: Ending | None
    form: str
    after: int


class Archive:
    def __init__(self, context: Context, presence: Presence, games: GameStore) -> None:
        self._context, self._presence, self._games = context, presence, games
        self._pages = SizedCache[Record](_CACHED_BYTES)
        """By `_Wanted` and the game's length, which tell all as long as moves are only added."""

    @on_request(Games, who=Role.ANYONE)
    def games(self, caller: Caller, request: Games) -> Listing:
        player = request.player or caller.name
        if not player:
            raise Refusal("bad-request", "The parameter {name} is required.", name="player")
        sight = self._presence.visibility.of_caller(caller)
        is_guest = not is_account(player) and player != DELETED
        name = player if is_guest else self._presence.resolve(player, sight)
        return self._listing(name, request, sight)

    @on_request(Live, who=Role.ANYONE)
    def live(self, caller: Caller, request: Live) -> Listing:
        return self._listing(None, request, self._presence.visibility.of_caller(caller))

    def _listing(self, player: str | None, request: Games | Live, sight: Sight) -> Listing:
        summaries, following = self._games.page(player, request.before, request.limit, sight)
        return Listing(player, following, tuple(map(views.listed, summaries)))

    @on_request(History, who=Role.ANYONE)
    def history(self, caller: Caller, request: History) -> Record:
        game = self._games.get_shown(request.game, self._presence.visibility.of_caller(caller))
        form = history.format_named(request.format)
        if form in history.WHOLE_FORMATS:
            return history.whole(game, form)
        if form == "plies" and request.after >= len(game.moves):
            return history.heading(game.pairing, game.ending, form)
        wanted = _Wanted(game.pairing, game.ending, form, request.after)
        if cached := self._pages.get((wanted, len(game.moves))):
            return cached
        if len(game.moves) <= SHORT_GAME:
            return self._page(wanted, self._games.played(game.pairing))
        page = self._context.read(self._read_page, wanted)
        return self._caught_up(page, game, request.after) if form == "plies" else page

    def _read_page(self, db: Database, wanted: _Wanted) -> Record:
        """Off the step. Of many requests that came at once, the first fills the cache."""
        played = stored_moves(db, wanted.pairing)
        return self._pages.get((wanted, len(played))) or self._page(wanted, played)

    def _page(self, wanted: _Wanted, played: list[Played]) -> Record:
        page = history.page(played, *wanted, self._context.settings.domain)
        size = _RECORD_BYTES + 4 * len(page.text) + _PLY_BYTES * len(page.plies)
        self._pages.put((wanted, len(played)), page, size)
        return page

    def _caught_up(self, page: Record, game: Game, after: int) -> Record:
        """Adds the moves made during the wait, which the asker may have been told already."""
        last = page.plies[-1]
        if page.next or last.number == len(game.moves):
            return page
        end = after + history.PLIES_PER_PAGE
        later = self._games.played(game.pairing, last.number)[: end - last.number]
        plies = (*page.plies, *history.plies_after(last, later))
        return replace(page, plies=plies, next=end if end < len(game.moves) else None)
