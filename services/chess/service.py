"""Takes each request to the lobby, the arbiter or the archive."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from proto.chess.move_errors import Misplay
from proto.errors import Refusal
from proto.messages import chess as asked
from proto.messages.base import Message, Query
from proto.messages.chess import REQUESTS, SHARD, Enter, Error, is_account
from proto.messages.delivery import Conn, More
from proto.settings import Settings
from services.chess.arbiter import Arbiter
from services.chess.games import Games
from services.chess.hall import Hall
from services.chess.lobby import Lobby
from services.chess.rules import records, views
from services.runtime.context import Context
from services.runtime.service import Plan, Service, unexpected

_PLIES_SHOWN_AT_ONCE = 10_000
"""Of the games that follow a login. More might overflow a connection, or stall the others."""


class Chess(Service):
    def __init__(self, context: Context, keep_games: int) -> None:
        super().__init__(context)
        self._hall, self._games = Hall(context), Games(context.db, keep_games)
        self._lobby = Lobby(context, self._hall, self._games)
        self._arbiter = Arbiter(context, self._hall, self._games)

    def opened(self, conn: Conn, hello: Message) -> None:
        self._arbiter.call_flags()
        self._hall.enter(conn)
        player = self._hall.player(conn)
        for invitation in self._lobby.invitations_of(player):
            self.context.tell(conn, invitation)
        self._show_games(conn, self._games.in_play(player.name))

    def _show_games(self, conn: Conn, games: Sequence[str]) -> None:
        plies = 0
        for shown, game in enumerate(games):
            if plies >= _PLIES_SHOWN_AT_ONCE:
                self.context.tell(conn, More(tuple(games[shown:])))
                return
            state = views.state(self._games.get(game), self.context.now)
            self.context.tell(conn, state)
            plies += state.ply

    def closed(self, conn: Conn, hello: Message) -> None:
        self._hall.leave(conn, cast(Enter, hello))

    def received(self, conn: Conn, message: Message) -> None:
        self._arbiter.call_flags()  # first, so that a late move finds its game over
        player = self._hall.player(conn)
        sender = getattr(message, "sender", None)
        if sender and not self._hall.means(sender, player.name):
            raise Refusal("forged-sender", f"You are {player.name}, not {sender}.")
        if type(message) is More:
            self._show_games(conn, [game for game in message.rest if self._games.exists(game)])
        elif not self._act(player, message):
            self.context.tell(conn, self._answer(conn, player, message))

    def _act(self, player: Enter, request: Message) -> bool:
        """Carries out a request that others hear of. False if it is not one."""
        match request:
            case asked.Move() if type(request) is asked.Move:
                self._arbiter.move(player.name, request)
            case asked.Resign(game):
                self._arbiter.resign(player.name, game)
            case asked.Draw(game):
                self._arbiter.draw(player.name, game)
            case asked.Invite():
                self._lobby.invite(player, request)
            case asked.Accept(game):
                self._lobby.accept(player, game)
            case asked.Decline(game):
                self._lobby.decline(player, game)
            case asked.Cancel(game):
                self._lobby.cancel(player, game)
            case asked.Whisper():
                self._lobby.whisper(player, request)
            case _:
                return False
        return True

    def _answer(self, conn: Conn, player: Enter, request: Message) -> Message:
        match request:
            case asked.Echo(answer):
                return answer
            case asked.Check():
                return self._arbiter.check(player.name, request)
            case asked.Legal(game, source):
                return views.options(self._games.get(game), source)
            case asked.Watch(game):
                invitation = self._lobby.preview(player, game)
                shown = invitation or views.state(self._games.get(game), self.context.now)
                self._hall.watch(conn, game)
                return shown
            case asked.Games(None):
                return self.query(replace(request, player=player.name))
            case Query():
                return self.query(request)
        raise unexpected(request)

    def query(self, query: Query[Any]) -> Message:
        match query:
            case asked.History():
                game = self._games.get(query.game)
                played, site = self._games.played(game.pairing), self.context.settings.domain
                return records.record(query, game.pairing, played, game.ending, site)
            case asked.Games(player, before, limit):
                if not player:
                    raise Refusal("bad-request", "The parameter player is required.")
                name = self._hall.resolve(player) if is_account(player) else player
                return self._games.page(name, before, limit)
            case asked.Live(before, limit):
                return self._games.page(None, before, limit)
            case asked.Who(after):
                return self._hall.online(after)
            case asked.NewGuest(name):
                return self._lobby.new_guest(name)
            case asked.ResumeGuest(token):
                return self._lobby.resume_guest(token)
        raise unexpected(query)

    def refuse(self, conn: Conn, message: Message, refusal: Refusal) -> None:
        text = refusal.text
        if isinstance(refusal, Misplay) and getattr(message, "lang", None) == "pl":
            text = refusal.polish
        game, request = getattr(message, "game", None), REQUESTS.get(type(message))
        self.context.tell(conn, Error(refusal.code, game, request, text))

    def alarm(self) -> float | None:
        return self._games.first_deadline if self._games.deadlines else None

    def tick(self) -> None:
        self._arbiter.call_flags()

    def flush(self) -> None:
        self._games.flush()
        self.keeps_time = bool(self._games.deadlines)


def plan(settings: Settings) -> Plan:
    build = partial(Chess, keep_games=settings.chess_keep_games)
    return Plan(SHARD, Path(__file__).with_name("migrations"), [SHARD], build)
