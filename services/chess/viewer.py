"""Shows games as they stand: a player's own after a login, and any game to a watcher."""

from collections.abc import Sequence

from proto.messages.base import Message
from proto.messages.chess import Legal, Options, Watch
from proto.messages.delivery import Conn, More
from services.chess.game_store import GameStore
from services.chess.lobby import Lobby
from services.chess.presence import Presence
from services.chess.rules import views
from services.runtime.context import Context
from services.runtime.handlers import on_message

_PLIES_SHOWN_AT_ONCE = 10_000
"""Of the games that follow a login. More might overflow a connection, or stall the others."""


class Viewer:
    def __init__(
        self, context: Context, presence: Presence, games: GameStore, lobby: Lobby
    ) -> None:
        self._context, self._presence = context, presence
        self._games, self._lobby = games, lobby

    @on_message(Watch)
    def watch(self, conn: Conn, request: Watch) -> Message:
        invitation = self._lobby.preview(self._presence.player(conn), request.game)
        shown = invitation or views.state(self._games.get(request.game), self._context.now)
        self._presence.watch(conn, request.game)
        return shown

    @on_message(Legal)
    def legal(self, conn: Conn, request: Legal) -> Options:
        return views.options(self._games.get(request.game), request.source, self._context.now)

    def show_own_games(self, conn: Conn) -> None:
        self._show_page(conn, self._games.in_play(self._presence.player(conn).name))

    @on_message(More)
    def show_more(self, conn: Conn, more: More) -> None:
        games = [game for game in more.rest if self._games.exists(game)]
        if games:
            self._games.get(games[0])  # the only wait, as it must come before any output
        self._show_page(conn, games)

    def _show_page(self, conn: Conn, games: Sequence[str]) -> None:
        """Ends early, with `More`, when the page is full or the next game needs a long replay."""
        plies = 0
        for shown, game_id in enumerate(games):
            game = self._games.get_if_quick(game_id) if plies < _PLIES_SHOWN_AT_ONCE else None
            if game is None:
                self._context.tell(conn, More(tuple(games[shown:])))
                return
            self._context.tell(conn, views.state(game, self._context.now))
            plies += len(game.moves)
