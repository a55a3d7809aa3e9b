"""Seats players, and turns their lines into rounds."""

from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, cast

from proto.errors import Refusal
from proto.messages import marynarz as bus
from proto.messages.base import Message, Query
from proto.messages.delivery import Conn, Refused
from proto.settings import Settings
from proto.wire.marynarz import MOST_ERRORS, NUMBERS, SEATS
from services.marynarz.rules.game import BAD_LINES, DISCONNECTED, TIMEOUT, Game, Player, Round
from services.marynarz.storage import Storage
from services.marynarz.table import Table
from services.runtime.context import Context
from services.runtime.service import Plan, Service, unexpected

_LARGEST_PAGE = 100
_PRACTICE_BOTS = ("Bosman", "Majtek")
_OK, _ERROR = bus.Accepted(), Refused("bad-line", "")


class Marynarz(Service):
    def __init__(self, context: Context, kept_games: int) -> None:
        super().__init__(context)
        self._storage = Storage(context.db, kept_games)
        self._last_id = self._storage.last_id()
        self._tables: dict[int, Table] = {}
        self._seats: dict[Conn, tuple[Table, int]] = {}
        self._changed: set[Table] = set()
        for table in self._storage.live():
            self._set_up(table)
        waiting = context.connections.keys() - self._seats.keys()
        self._queue = sorted(waiting, key=lambda conn: self._guest(conn).arrival)

    def opened(self, conn: Conn, hello: Message) -> None:
        if not isinstance(hello, bus.Join):
            raise unexpected(hello)
        self.context.tell(conn, _OK)
        self.context.publish(bus.LoggedIn(hello.login))
        if hello.practice:
            self._start([conn], _PRACTICE_BOTS)
        elif len(self._queue) == SEATS - 1:
            self._start([*self._queue, conn])
            self._queue.clear()
        else:
            if self._queue:
                arrival = self._guest(self._queue[-1]).arrival + 1
                self.context.remember(conn, replace(hello, arrival=arrival))
            self._queue.append(conn)

    def received(self, conn: Conn, message: Message) -> None:
        table, seat = self._seats.get(conn, (None, 0))
        if table and (player := table.game.players[seat]).is_asked:
            if type(message) is bus.Answer:
                player.number = message.number
                self._count_errors(conn, 0)
                self.context.tell(conn, _OK)
                self._advance(table)
                return
            if type(message) is bus.Expired and message.round == table.game.round:
                player.is_late = True
                self._advance(table)
                return
        is_late = table and table.game.players[seat].is_late
        if type(message) is bus.Left:
            self._remove(conn, DISCONNECTED)
        elif type(message) is not bus.Expired and not is_late:
            self._reject(conn)

    def closed(self, conn: Conn, hello: Message) -> None:
        """No `Left` came first: the gateway has stopped or died, through no fault of the player."""
        table, seat = self._seats.get(conn, (None, 0))
        if table and seat in table.game.still_in and not table.game.is_decided:
            table.is_interrupted = True
            self._changed.add(table)
        self._remove(conn, DISCONNECTED)

    def flush(self) -> None:
        self._storage.save(self._changed)
        self._changed.clear()

    def query(self, query: Query[Any]) -> Message:
        match query:
            case bus.GetLeaderboard(limit, offset):
                return bus.Leaderboard(self._storage.leaders(offset, min(limit, _LARGEST_PAGE)))
            case bus.GetGames(limit, before):
                games = self._storage.recent(before or self._last_id + 1, min(limit, _LARGEST_PAGE))
                return bus.Games(tuple(table.summary() for table in games))
            case bus.GetTables(limit, before):
                live = (t for t in reversed(self._tables.values()) if not before or t.id < before)
                return bus.Tables(
                    tuple(self._guest(conn).login for conn in self._queue),
                    len(self._tables),
                    tuple(table.summary() for table in islice(live, min(limit, _LARGEST_PAGE))),
                )
            case bus.GetReplay(number):
                if table := self._tables.get(number) or self._storage.finished(number):
                    return table.replay()
                raise Refusal("unknown-game", f"There is no game {number}.")
        raise unexpected(query)

    def _guest(self, conn: Conn) -> bus.Join:
        return cast(bus.Join, self.context.connections[conn])

    def _count_errors(self, conn: Conn, errors: int) -> None:
        if (guest := self._guest(conn)).errors != errors:
            self.context.remember(conn, replace(guest, errors=errors))

    def _reject(self, conn: Conn) -> None:
        guest = self._guest(conn)
        self.context.tell(conn, _ERROR)
        if guest.errors < MOST_ERRORS:
            self._count_errors(conn, guest.errors + 1)
        else:
            self._remove(conn, BAD_LINES)

    def _remove(self, conn: Conn, reason: str) -> None:
        if conn in self._seats:
            table, seat = self._seats[conn]
            player = table.game.players[seat]
            if not player.departure and not player.is_late:
                table.game.throw_out([seat], reason)
                self.context.publish(bus.ThrownOut(table.id, player.login, reason))
                self._advance(table, leaving=(conn,))
                return
        else:
            self._queue.remove(conn)
        self.context.close(conn)

    def _set_up(self, table: Table) -> None:
        self._tables[table.id] = table
        self._seats.update((conn, (table, seat)) for seat, conn in enumerate(table.conns))

    def _start(self, conns: list[Conn], bots: tuple[str, ...] = ()) -> None:
        logins = tuple(self._guest(conn).login for conn in conns) + bots
        game = Game([Player(login) for login in logins], self.context.settings.marynarz_loss_limit)
        self._last_id += 1
        table = Table(self._last_id, game, tuple(conns), bool(bots), self.context.wall)
        self._set_up(table)
        self._changed.add(table)
        self.context.publish(bus.GameStarted(table.id, logins))
        for seat, conn in enumerate(conns):
            self.context.tell(conn, bus.Seated(seat))
        self._ask(table, game.still_in)

    def _advance(self, table: Table, leaving: tuple[Conn, ...] = ()) -> None:
        """Ends the round if nobody is awaited, and closes the connections of those thrown out."""
        game = table.game
        self._changed.add(table)
        while not game.is_waiting:  # more than once when only bots are left
            for seat in game.throw_out_late():
                leaving += (table.conns[seat],)
                self.context.publish(bus.ThrownOut(table.id, game.players[seat].login, TIMEOUT))
            played, still_in = game.finish_round(), game.still_in
            if played:
                self._report(table, played, still_in)
            if len(still_in) <= 1:
                self._end(table)
                return
            self._ask(table, still_in)
        for conn in leaving:
            if game.is_decided:
                self.context.tell(conn, bus.Ended(table.ranked_logins()))
            self.context.close(conn)

    def _ask(self, table: Table, seats: list[int]) -> None:
        game, seconds = table.game, self.context.settings.marynarz_timeout
        self.context.tell_all(table.audience(seats), bus.Asked(game.round, game.starter, seconds))
        for bot in game.players[len(table.conns) :]:
            bot.number = self.context.random.choice(NUMBERS)

    def _report(self, table: Table, played: Round, still_in: list[int]) -> None:
        game = table.game
        losses = tuple([(seat, game.players[seat].losses) for seat in still_in])
        self.context.tell_all(
            table.audience(dict(played.numbers)), bus.Played(played.numbers, losses)
        )
        self.context.publish(
            bus.RoundPlayed(table.id, game.round - 1, played.numbers, played.loser)
        )

    def _end(self, table: Table) -> None:
        logins = table.ranked_logins()
        self.context.tell_all(table.conns, bus.Ended(logins))
        self.context.publish(bus.GameEnded(table.id, logins, table.is_interrupted))
        for conn in table.conns:
            self.context.close(conn)
            del self._seats[conn]
        del self._tables[table.id]
        self._changed.discard(table)
        table.ended, table.conns = self.context.wall, ()
        self._storage.archive(table)


def plan(settings: Settings) -> Plan:
    build = partial(Marynarz, kept_games=settings.marynarz_keep_games)
    return Plan("marynarz", Path(__file__).with_name("migrations"), [bus.SHARD], build)
