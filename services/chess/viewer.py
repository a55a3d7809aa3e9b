"""Shows games as they stand: a player's own after a login, and any game to a watcher."""

from collections.abc import Sequence

from proto.messages.base import Message
from proto.messages.chess import Legal, Options, Watch
from proto.messages.delivery import Conn, More
from services.chess.game_store import GameStore
from services.chess.lobby import Lobby
from services.chess.presence import Presence
from services.chess.rules import views
from services.chess.rules.game import Game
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
        shown = invitation or views.state(self._shown(conn, request.game), self._context.now)
        self._presence.watch(conn, request.game)
        return shown

    @on_message(Legal)
    def legal(self, conn: Conn, request: Legal) -> Options:
        return views.options(self._shown(conn, request.game), request.source, self._context.now)

    def _shown(self, conn: Conn, game: str) -> Game:
        return self._games.get_shown(game, self._presence.sight(conn))

    def review_watchers(self, name: str) -> None:
        """After a change in whom this player sees, or is seen by."""
        for pairing in filter(None, map(self._games.find, self._games.in_play(name))):
            self._presence.drop_watchers(pairing)
        for conn in self._presence.connections_of(name):
            for pairing in filter(None, map(self._games.find, self._presence.watched_by(conn))):
                self._presence.drop_if_hidden(conn, pairing)

    def show_again(self, games: Sequence[str]) -> None:
        """To their players and watchers, after a change of name."""
        games_of: dict[Conn, list[str]] = {}
        for pairing in filter(None, map(self._games.find, games)):
            for conn in self._presence.audience(pairing.id, (pairing.white, pairing.black)):
                games_of.setdefault(conn, []).append(pairing.id)
        for conn, heard in games_of.items():
            self._show_page(conn, heard)

    def show_own_games(self, conn: Conn) -> None:
        self._show_page(conn, self._games.in_play(self._presence.player(conn).name))

    @on_message(More)
    def show_more(self, conn: Conn, more: More) -> None:
        sight, pairings = self._presence.sight(conn), map(self._games.find, more.rest)
        games = [each.id for each in pairings if each and sight.shows_game(each)]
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
