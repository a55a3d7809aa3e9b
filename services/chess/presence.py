"""Who is connected, who watches what, and whom a typed name means."""

from collections.abc import Iterable
from heapq import nsmallest
from typing import cast

from proto.errors import Refusal
from proto.messages.base import Message
from proto.messages.callers import Caller, Role
from proto.messages.chess import HOST, Enter, Online, Player, Who
from proto.messages.delivery import Conn
from proto.records import Record
from proto.text import jid, names
from services.runtime.context import Context
from services.runtime.handlers import on_request

_MOST_WATCHED = 100
_PLAYERS_PER_PAGE = 500


class Watched(Record):
    """The games that a connection watches, oldest first."""

    form = "chess.Watched"
    games: tuple[str, ...]


def names_of(player: Enter) -> tuple[str, ...]:
    return (player.name, HOST) if player.is_host else (player.name,)


class Presence:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._connections: dict[str, list[Conn]] = {}
        """By name, and the host's by `HOST` too."""
        self._watchers: dict[str, list[Conn]] = {}
        self._names: dict[str, str] = {}
        """Of those online, by their keys."""
        self._watched = {conn: each.games for conn, each in context.saved_states(Watched).items()}
        for conn in context.connections:
            self.enter(conn)

    @property
    def online(self) -> int:
        return len(self._names)

    def player(self, conn: Conn) -> Enter:
        return cast(Enter, self._context.connections[conn])

    def enter(self, conn: Conn) -> None:
        player = self.player(conn)
        self._names[names.key(player.name)] = player.name
        _add(self._connections, names_of(player), conn)
        _add(self._watchers, self._watched.get(conn, ()), conn)

    def leave(self, conn: Conn, player: Enter) -> None:
        _remove(self._connections, names_of(player), conn)
        _remove(self._watchers, self._watched.pop(conn, ()), conn)
        if player.name not in self._connections:
            self._names.pop(names.key(player.name), None)

    def watch(self, conn: Conn, game: str) -> None:
        games = self._watched.get(conn, ())
        if game not in games:
            games = (*games, game)
            _remove(self._watchers, games[:-_MOST_WATCHED], conn)
            _add(self._watchers, [game], conn)
            self._watched[conn] = games[-_MOST_WATCHED:]
            self._context.save_state(conn, Watched(self._watched[conn]))

    def connections_of(self, name: str) -> list[Conn]:
        return self._connections.get(name, [])

    def tell(self, game: str, players: Iterable[str | None], message: Message) -> None:
        """Tells those players and the game's watchers, each connection once."""
        audience = list(self._watchers.get(game, ()))
        for name in players:
            audience += self._connections.get(name or "", ())
        self._context.tell_all(dict.fromkeys(audience), message)

    def resolve(self, typed: str) -> str:
        """An account, a guest who is online, or `HOST`."""
        settings = self._context.settings
        if names.key(typed) == HOST:
            if not settings.chess_host_secret:
                raise Refusal("unknown-player", "This server has no host. Give a player's name.")
            return HOST
        name = jid.account_of(typed, settings.domain)
        if name is None:
            raise Refusal(
                "unknown-player",
                "Only addresses at {domain} can be reached.",
                domain=settings.domain,
            )
        if found := self._names.get(names.key(name)):
            return found
        if account := self._context.accounts.look_up(name):
            return account.name
        raise Refusal("unknown-player", "There is no player named {name}.", name=name)

    def means(self, typed: str, name: str) -> bool:
        """Whether a typed name, Jabber address or `HOST` stands for the player called `name`."""
        if typed == name:
            return True
        if names.key(typed) == HOST:
            return any(self.player(conn).name == name for conn in self.connections_of(HOST))
        meant = jid.account_of(typed, self._context.settings.domain)
        return names.key(meant or "") == names.key(name)

    @on_request(Who, who=Role.ANYONE)
    def who(self, caller: Caller, request: Who) -> Online:
        after = names.key(request.after)
        keys = nsmallest(_PLAYERS_PER_PAGE + 1, (key for key in self._names if key > after))
        page = tuple(Player(self._names[key]) for key in keys[:_PLAYERS_PER_PAGE])
        return Online(len(self._names), page[-1].name if len(keys) > len(page) else None, page)


def _add(index: dict[str, list[Conn]], keys: Iterable[str], conn: Conn) -> None:
    for key in keys:
        index.setdefault(key, []).append(conn)


def _remove(index: dict[str, list[Conn]], keys: Iterable[str], conn: Conn) -> None:
    for key in keys:
        index[key].remove(conn)
        if not index[key]:
            del index[key]
