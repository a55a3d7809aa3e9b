"""One zone as a shard: turns messages into commands, and saves what they change."""

from pathlib import Path
from typing import Any

from proto.errors import Refusal
from proto.messages import accounts, mud
from proto.messages.base import Message, Order, Query
from proto.messages.delivery import Conn, Done, Refused
from proto.messages.mud import Enter, Line
from proto.settings import Settings
from proto.text import names
from proto.text.controls import printable
from services.mud import worlds
from services.mud.admin import Survey
from services.mud.commands.looking import KEYWORDS
from services.mud.commands.table import Turn, parse
from services.mud.narration import views
from services.mud.rules.grammar import personal_name
from services.mud.rules.naming import quoted
from services.mud.rules.npc_ai import NpcAi
from services.mud.rules.things import Character, Creature
from services.mud.rules.traits import RACES
from services.mud.rules.world import World
from services.mud.seats import Seat, Seats, shard_of
from services.mud.storage import Storage, load_zone
from services.runtime.context import Context
from services.runtime.service import Plan, Service, unexpected

_CLOSED = Refusal("closed", "Administrator zamknął Jamy & Nory. Zajrzyj później.")
_FAULT = "Coś się zepsuło po stronie serwera. Nic się nie zmieniło."
_RACE_NAMES = {names.plain(name): race for name, race in RACES.items()} | {
    "human": RACES["człowiek"],
    "dwarf": RACES["krasnolud"],
}
_SHORTEST_RACE = 3
"""Letters. Commands typed ahead of a death, such as `e`, must not pick a race."""


def plan(settings: Settings) -> Plan:
    world = worlds.load(settings.mud_world or worlds.BUILTIN)
    started: float | None = None

    def build(context: Context) -> Service:
        nonlocal started
        if started is None:
            started = context.wall
            context.post(accounts.SHARD, accounts.Reserve(tuple(sorted(_reserved(world)))))
        return Mud(context, world, started)

    shards = [mud.ANY_ZONE + zone for zone in world.zones]
    return Plan("mud", Path(__file__).with_name("migrations"), shards, build, follows_accounts=True)


def _reserved(world: World) -> set[str]:
    nouns = [kind.noun for kind in world.creatures.values()]
    spellings = {names.key(n.nominative) for n in nouns} | {n.spellings[0] for n in nouns}
    # A player called Goblina would take the blows of `atakuj goblina`.
    spellings |= {names.plain(n.accusative) for n in nouns if not n.is_proper}
    return set(filter(names.is_valid, spellings | KEYWORDS))


class Mud(Service):
    def __init__(self, context: Context, world: World, started: float) -> None:
        """`started` is when this worker took its first zone, in Unix time."""
        super().__init__(context)
        self._storage = Storage(context.db)
        self._zone = load_zone(context, world, context.shard.removeprefix(mud.ANY_ZONE))
        self._storage.reopen(world, self._zone.region.id, started)
        self._reserved = _reserved(world)
        self._seats = Seats(context, self._zone, self._storage)
        for conn, hello in list(context.connections.items()):
            assert isinstance(hello, Enter)
            if (seat := self._seats.resume(conn, hello)) and seat.waiting:
                self._zone.agenda.plan(context.now, self._stop_waiting, seat)
        self._seats.freeze_strays()
        NpcAi(self._zone)

    def opened(self, conn: Conn, hello: Message) -> None:
        assert isinstance(hello, Enter)
        self.tick()
        if self._storage.is_closed:
            raise _CLOSED
        if names.key(hello.name) in self._reserved and not hello.account:
            raise Refusal("name-taken", "To imię jest już zajęte.")
        if seat := self._seats.enter(conn, hello):
            self._welcome(seat)

    def received(self, conn: Conn, message: Message) -> None:
        if not isinstance(message, mud.Command):
            raise unexpected(message)
        self.tick()
        if seat := self._seats.by_conn.get(conn):  # unless the character has just died
            self._obey(seat, printable(message.line).strip())

    def account_changed(self, account: accounts.Account) -> None:
        """A zone may start before it knows of the account that had a person's name first."""
        key = names.key(account.name)
        if key in self._reserved and not account.is_deleted:
            for creature in list(self._zone.roster.values()):
                if creature.kind.is_person and names.key(creature.noun.nominative) == key:
                    self._zone.retire(creature)

    def closed(self, conn: Conn, hello: Message) -> None:
        self.tick()
        if seat := self._seats.by_conn.get(conn):
            self._seats.leave(seat)

    def refuse(self, conn: Conn, message: Message, refusal: Refusal) -> None:
        text = _FAULT if refusal.code == "internal-error" else refusal.text
        if seat := self._seats.by_conn.get(conn):
            self._seats.answer(seat, [("refusal", text)])
        else:
            self.context.tell(conn, Refused(refusal.code, text))

    def alarm(self) -> float | None:
        return self._zone.agenda.next_time

    def tick(self) -> None:
        self._zone.agenda.run_until(self.context.now)

    def tick_failed(self) -> None:
        for seat in self._seats.by_conn.values():
            if seat.waiting:
                seat.waiting = ""
                self._seats.save(seat)
                self._seats.answer(seat, [("refusal", _FAULT)])

    def flush(self) -> None:
        if not self._zone.changed:
            return
        changed, self._zone.changed = self._zone.changed, set()
        parts = []
        for part in changed:
            if isinstance(part, Creature) or not isinstance(part, Character):
                parts.append(part)
            elif (seat := self._seats.by_key.get(part.id)) and seat.character is part:
                self._seats.save(seat)
                self._seats.show_status(seat)
        self._storage.save_parts(self._zone, parts)

    def query(self, query: Query[Any]) -> Message:
        world = self._zone.world
        match query:
            case mud.Locate(name):
                if self._storage.is_closed:
                    raise _CLOSED
                record = self._storage.record(names.key(printable(name)))
                place = world.place_or_start(record.place if record else "")
                return mud.Whereabouts(shard_of(place))
            case mud.Census(of, after):
                return Survey(self.context, world).census(of, after)
            case mud.Inspect(name):
                return Survey(self.context, world).portrait(" ".join(printable(name).split()))
        raise unexpected(query)

    def order(self, order: Order[Any]) -> Message:
        self.tick()
        match order:
            case mud.Kill(id):
                return self._kill(id)
            case mud.Shut():
                self._storage.close(self._zone.world, self.context.wall)
                for zone in self._zone.world.zones.keys() - {self._zone.region.id}:
                    self.context.post(mud.ANY_ZONE + zone, mud.Shutting())
                self.posted(self.context.shard, mud.Shutting())
                return Done()
        raise unexpected(order)

    def posted(self, source: str, message: Message) -> None:
        if self._storage.is_closed:
            for seat in list(self._seats.by_conn.values()):
                self._seats.leave(seat, _CLOSED)

    def _kill(self, id: str) -> mud.Killed:
        zone = self._zone
        living = zone.players | {creature.id: creature for creature in zone.creatures}
        if not (victim := living.get(id)):
            raise Survey(self.context, zone.world).absence(id)
        zone.kill(victim)
        return mud.Killed(victim.noun.nominative)

    def _welcome(self, seat: Seat) -> None:
        if seat.character:
            self._seats.show_status(seat)
            self._seats.answer(seat, views.place(self._zone, seat.character))
        else:
            self._seats.answer(seat, [("", "Kim chcesz być?"), *views.races()])

    def _pick_race(self, seat: Seat, line: str) -> None:
        typed = names.plain(line)
        races = [race for name, race in _RACE_NAMES.items() if name.startswith(typed)]
        if races and len(typed) >= _SHORTEST_RACE:
            start = self._zone.sites[self._zone.world.start.id]
            noun = personal_name(seat.hello.name)
            self._seats.embody(seat, Character(seat.key, noun, races[0], start))
            self._welcome(seat)
        elif typed in ("koniec", "quit"):
            self._seats.leave(seat, Refusal("quit", "Do zobaczenia!"))
        else:
            why = f"Nie masz postaci, a {quoted(line)} to nie rasa. " if line else ""
            advice = "Wybierz jedną z trzech ras (human, elf, dwarf)."
            self._seats.answer(seat, [("refusal", why + advice)])

    def _stop_waiting(self, seat: Seat) -> None:
        if seat.waiting and seat.character:
            line, seat.waiting = seat.waiting, ""
            self._zone.changed.add(seat.character)
            self._obey(seat, line)

    def _obey(self, seat: Seat, line: str) -> None:
        if not (player := seat.character):
            self._pick_race(seat, line)
            return
        output: list[Line] = []
        seat.output = output
        try:
            if line:
                self._run(seat, player, line, output)
        except Refusal as refusal:
            output.append(("refusal", refusal.text))
        seat.output = None
        if not seat.waiting and seat.conn in self._seats.by_conn:
            if player in self._zone.changed:
                self._seats.show_status(seat)
            self._seats.answer(seat, output)

    def _run(self, seat: Seat, player: Character, line: str, output: list[Line]) -> None:
        zone = self._zone
        command, verb, argument = parse(line, player.site.place)
        if command.takes_time and player.ready_at > zone.now:
            seat.waiting = line
            zone.changed.add(player)
            zone.agenda.plan(player.ready_at, self._stop_waiting, seat)
            return
        turn = Turn(zone, player, verb, argument, output)
        command.run(turn)
        if turn.setting:
            self.context.tell(seat.conn, turn.setting)
        if turn.is_last:
            self._seats.leave(seat)
