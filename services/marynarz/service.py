"""Seats players, and turns their lines into rounds."""

from functools import partial
from itertools import islice
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from proto.errors import Refusal
from proto.messages import marynarz as bus
from proto.messages.base import Message
from proto.messages.callers import Caller, Role
from proto.messages.delivery import Conn, Refused
from proto.settings import Settings
from proto.wire.marynarz import MOST_ERRORS, NUMBERS, SEATS
from services.marynarz.records import ConnectionState
from services.marynarz.rules.game import BAD_LINES, DISCONNECTED, TIMEOUT, Game, Player, Round
from services.marynarz.storage import Storage, leaders
from services.marynarz.table import Table
from services.runtime.context import Context
from services.runtime.handlers import on_message, on_request
from services.runtime.service import Plan, Service, unexpected

_LARGEST_PAGE = 100
_PRACTICE_BOTS = ("Bosman", "Majtek")
_OK, _ERROR = bus.Accepted(), Refused("bad-line", "")


class Marynarz(Service):
    checks_before_changing = True

    def __init__(self, context: Context, kept_games: int) -> None:
        super().__init__(context)
        self._storage = Storage(context.db, kept_games)
        self._last_id = self._storage.last_id()
        self._tables: dict[int, Table] = {}
        self._seats: dict[Conn, tuple[Table, int]] = {}
        self._changed: set[Table] = set()
        self._states = context.saved_states(ConnectionState)
        for table in self._storage.live():
            self._register(table)
        waiting = context.connections.keys() - self._seats.keys()
        self._queue = sorted(waiting, key=lambda conn: self._state(conn).arrival)

    def opened(self, conn: Conn, hello: Message) -> None:
        if not isinstance(hello, bus.Join):
            raise unexpected(hello)
        self.context.tell(conn, _OK)
        self.context.publish(bus.LoggedIn(hello.login, hello.address))
        if hello.practice:
            self._start([conn], _PRACTICE_BOTS)
        elif len(self._queue) == SEATS - 1:
            self._start([*self._queue, conn])
            self._queue.clear()
        else:
            if self._queue:
                arrival = self._state(self._queue[-1]).arrival + 1
                self._save_state(conn, ConnectionState(arrival))
            self._queue.append(conn)

    @on_message(bus.Answer)
    def answer(self, conn: Conn, answer: bus.Answer) -> None:
        table, seat = self._seats.get(conn, (None, 0))
        if table and (player := table.game.players[seat]).is_asked:
            player.number = answer.number
            if conn in self._states:
                self._set_errors(conn, 0)
            self.context.tell(conn, _OK)
            self._finish_rounds(table)
        else:
            self.bad_line(conn, answer)

    @on_message(bus.BadLine)
    def bad_line(self, conn: Conn, _: Message) -> None:
        table, seat = self._seats.get(conn, (None, 0))
        if table and table.game.players[seat].is_late:
            return  # the protocol says nothing more to a player who has missed the deadline
        self.context.tell(conn, _ERROR)
        if (errors := self._state(conn).errors) < MOST_ERRORS:
            self._set_errors(conn, errors + 1)
        else:
            self._remove(conn, BAD_LINES)

    @on_message(bus.Expired)
    def expired(self, conn: Conn, expired: bus.Expired) -> None:
        table, seat = self._seats.get(conn, (None, 0))
        if table and table.game.players[seat].is_asked and expired.round == table.game.round:
            table.game.players[seat].is_late = True
            self._finish_rounds(table)

    @on_message(bus.Left)
    def left(self, conn: Conn, _: bus.Left) -> None:
        self._remove(conn, DISCONNECTED)

    def closed(self, conn: Conn, hello: Message) -> None:
        """No `Left` came first: the gateway has stopped or died, through no fault of the player."""
        table, seat = self._seats.get(conn, (None, 0))
        if table and seat in table.game.still_in and not table.game.is_decided:
            table.is_interrupted = True
            self._changed.add(table)
        self._remove(conn, DISCONNECTED)

    def gauges(self) -> dict[str, float]:
        return {"games": len(self._tables), "waiting": len(self._queue)}

    def flush(self) -> None:
        self._storage.save(self._changed)
        self._changed.clear()

    @on_request(bus.GetLeaderboard, who=Role.ANYONE)
    def leaderboard(self, _: Caller, query: bus.GetLeaderboard) -> bus.Leaderboard:
        limit = min(query.limit, _LARGEST_PAGE)
        return bus.Leaderboard(self.context.read(leaders, query.offset, limit))

    @on_request(bus.GetGames, who=Role.ANYONE)
    def finished_games(self, _: Caller, query: bus.GetGames) -> bus.Games:
        before, limit = query.before or self._last_id + 1, min(query.limit, _LARGEST_PAGE)
        return bus.Games(tuple(table.summary() for table in self._storage.recent(before, limit)))

    @on_request(bus.GetTables, who=Role.ANYONE)
    def live_games(self, _: Caller, query: bus.GetTables) -> bus.Tables:
        before, limit = query.before, min(query.limit, _LARGEST_PAGE)
        live = (t for t in reversed(self._tables.values()) if not before or t.id < before)
        return bus.Tables(
            tuple(map(self._login, self._queue)),
            len(self._tables),
            tuple(table.summary() for table in islice(live, limit)),
        )

    @on_request(bus.GetReplay, who=Role.ANYONE)
    def replay(self, _: Caller, query: bus.GetReplay) -> bus.Replay:
        if table := self._tables.get(query.id) or self._storage.finished(query.id):
            return table.replay()
        raise Refusal("unknown-game", "There is no game {number}.", number=query.id)

    def _login(self, conn: Conn) -> str:
        return cast(bus.Join, self.context.connections[conn]).login

    def _state(self, conn: Conn) -> ConnectionState:
        return self._states.get(conn) or ConnectionState()

    def _save_state(self, conn: Conn, state: ConnectionState) -> None:
        self._states[conn] = state
        self.context.save_state(conn, state)

    def _set_errors(self, conn: Conn, errors: int) -> None:
        if (state := self._state(conn)).errors != errors:
            self._save_state(conn, replace(state, errors=errors))

    def _close(self, conn: Conn) -> None:
        self._states.pop(conn, None)
        self.context.close(conn)

    def _remove(self, conn: Conn, reason: str) -> None:
        if conn in self._seats:
            table, seat = self._seats[conn]
            player = table.game.players[seat]
            if not player.departure and not player.is_late:
                table.game.throw_out([seat], reason)
                self.context.publish(bus.ThrownOut(table.id, player.login, reason))
                self._finish_rounds(table, leaving=(conn,))
                return
        else:
            self._queue.remove(conn)
        self._close(conn)

    def _register(self, table: Table) -> None:
        self._tables[table.id] = table
        self._seats.update((conn, (table, seat)) for seat, conn in enumerate(table.conns))

    def _start(self, conns: list[Conn], bots: tuple[str, ...] = ()) -> None:
        logins = tuple(map(self._login, conns)) + bots
        game = Game([Player(login) for login in logins], self.context.settings.marynarz_loss_limit)
        self._last_id += 1
        table = Table(self._last_id, game, tuple(conns), bool(bots), self.context.wall)
        self._register(table)
        self._changed.add(table)
        self.context.publish(bus.GameStarted(table.id, logins))
        for seat, conn in enumerate(conns):
            self.context.tell(conn, bus.Seated(seat))
        self._ask(table, game.still_in)

    def _finish_rounds(self, table: Table, leaving: tuple[Conn, ...] = ()) -> None:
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
            self._close(conn)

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
            self._close(conn)
            del self._seats[conn]
        del self._tables[table.id]
        self._changed.discard(table)
        table.ended, table.conns = self.context.wall, ()
        self._storage.archive(table)


def plan(settings: Settings) -> Plan:
    build = partial(Marynarz, kept_games=settings.marynarz_keep_games)
    return Plan("marynarz", Path(__file__).with_name("migrations"), [bus.SHARD], build)
