"""The players connected to one zone: what they are told, and how they come and go."""

from dataclasses import dataclass

from proto.errors import Refusal
from proto.messages import mud
from proto.messages.base import pack
from proto.messages.delivery import Conn, Refused
from proto.messages.mud import Enter, Line, Moved, News, Ready, Room, Vitals
from proto.text import names
from services.mud.narration import news
from services.mud.rules import saving
from services.mud.rules.events import Act, Event
from services.mud.rules.things import Character, Creature
from services.mud.rules.world import Place
from services.mud.rules.zone import Zone
from services.mud.storage import DEAD, FROZEN, PLAYING, TRAVELLING, Record, Storage
from services.runtime.context import Context

SUPERSEDED = Refusal("superseded", "Twoją postać przejęło inne połączenie.")


def shard_of(place: Place) -> str:
    return mud.ANY_ZONE + place.zone


@dataclass(eq=False)
class Seat:
    conn: Conn
    key: str
    hello: Enter
    character: Character | None = None
    """None until the player has picked a race."""
    waiting: str = ""
    output: list[Line] | None = None
    """Gathers what the player's own command causes, while it runs."""
    vitals: tuple[int, int] | None = None
    place: Place | None = None
    """With `vitals`, what the player's client was last told."""


class Seats:
    def __init__(self, context: Context, zone: Zone, storage: Storage) -> None:
        self._context, self._zone, self._storage = context, zone, storage
        self.by_conn: dict[Conn, Seat] = {}
        self.by_key: dict[str, Seat] = {}
        zone.listeners.append(self._narrate)

    def resume(self, conn: Conn, hello: Enter) -> Seat | None:
        """Seats a player who was here when the zone was last saved."""
        record = self._storage.record(names.key(hello.name))
        if not record or record.conn != conn:
            self._context.close(conn)
        elif self._is_here(conn, record):
            seat = self._seat(conn, hello, record)
            seat.waiting = record.waiting
            return seat
        return None

    def freeze_strays(self) -> None:
        """Those whose connection was to a zone that an edit has since renamed or split."""
        for key, place in self._storage.whereabouts(PLAYING):
            is_ours = self._zone.world.place_or_start(place).id in self._zone.sites
            if is_ours and key not in self.by_key:
                self._storage.freeze(key)

    def enter(self, conn: Conn, hello: Enter) -> Seat | None:
        """None if the character is in another zone, where the connection has been sent."""
        key = names.key(hello.name)
        record = self._storage.record(key)
        if record and hello.login < record.login:
            raise SUPERSEDED
        if not self._is_here(conn, record):
            return None
        if old := self.by_key.get(key):
            self._unseat(old, SUPERSEDED)
            seat = self._seat(conn, hello, None)
            seat.character = old.character
        else:
            seat = self._seat(conn, hello, record, is_returning=True)
            if seat.character and record:
                self._announce(
                    seat.character, record.state == TRAVELLING, hello.login > record.login
                )
        self.save(seat)
        return seat

    def embody(self, seat: Seat, character: Character) -> None:
        seat.character = character
        self._zone.admit(character)
        self._announce(character, has_walked=False, is_new_login=True)
        self.save(seat)

    def leave(self, seat: Seat, why: Refusal | None = None) -> None:
        """Freezes the character, and closes the connection."""
        self._unseat(seat, why)
        if character := seat.character:
            self._zone.remove(character)
            self._zone.emit(Event(Act.VANISHES, character.site, character))
            self.save(seat, FROZEN)
            self._context.publish(mud.Departed(seat.hello.name, character.site.place.name))

    def answer(self, seat: Seat, lines: list[Line]) -> None:
        """Ends the command or the attach that is in flight."""
        prompt = mud.COMMAND_PROMPT if seat.character else mud.RACE_PROMPT
        self._context.tell(seat.conn, Ready(tuple(lines), prompt))

    def show_status(self, seat: Seat) -> None:
        if not (character := seat.character):
            return
        if seat.vitals != (vitals := character.vitals):
            seat.vitals = vitals
            self._context.tell(seat.conn, Vitals(*vitals))
        if seat.place is not (place := character.site.place):
            seat.place, exits = place, tuple(way.name for way in place.exits)
            self._context.tell(seat.conn, Room(place.id, place.name, self._zone.region.name, exits))

    def save(self, seat: Seat, state: str = PLAYING, place: Place | None = None) -> None:
        if character := seat.character:
            place = place or character.site.place
            body = pack(saving.save_body(character, self._zone.now))
            self._zone.changed.discard(character)
        else:
            state, place, body = DEAD, self._zone.world.start, b""
        name, login, wall = seat.hello.name, seat.hello.login, self._context.wall
        self._storage.save_record(
            Record(seat.key, name, login, seat.conn, state, place.id, wall, body, seat.waiting)
        )

    def _is_here(self, conn: Conn, record: Record | None) -> bool:
        """If not, sends the connection on."""
        place = self._zone.world.place_or_start(record.place if record else "")
        if place.id not in self._zone.sites:
            self._context.tell(conn, Moved(shard_of(place)))
            self._context.close(conn)
        return place.id in self._zone.sites

    def _seat(
        self, conn: Conn, hello: Enter, record: Record | None, *, is_returning: bool = False
    ) -> Seat:
        seat = Seat(conn, names.key(hello.name), hello)
        self.by_conn[conn] = self.by_key[seat.key] = seat
        if record and record.state != DEAD:
            seat.character = record.thaw(self._zone, is_returning=is_returning)
            self._zone.admit(seat.character)
        return seat

    def _announce(self, character: Character, has_walked: bool, is_new_login: bool) -> None:
        if has_walked:
            self._zone.announce_arrival(character)
        else:
            self._zone.emit(Event(Act.APPEARS, character.site, character))
        if is_new_login:
            self._context.publish(mud.Arrived(character.noun.nominative, character.site.place.name))

    def _unseat(self, seat: Seat, last: Refusal | Moved | None) -> None:
        del self.by_conn[seat.conn], self.by_key[seat.key]
        seat.waiting = ""
        if seat.output:
            self._context.tell(seat.conn, News(tuple(seat.output)))
        if isinstance(last, Refusal):
            self._context.tell(seat.conn, Refused(last.code, last.text))
        elif last:
            self._context.tell(seat.conn, last)
        self._context.close(seat.conn)

    def _send_on(self, seat: Seat, place: Place) -> None:
        self._unseat(seat, Moved(shard_of(place), is_answer=seat.output is not None))
        self.save(seat, TRAVELLING, place)

    def _narrate(self, event: Event) -> None:
        actor, other = self._seat_of(event.actor), self._seat_of(event.other)
        if actor:
            self._tell(actor, news.for_actor(event))
        if other:
            self._tell(other, news.for_other(event))
        seats = map(self._seat_of, event.site.characters)
        audience = [seat.conn for seat in seats if seat and seat is not actor and seat is not other]
        if audience and (lines := news.for_onlookers(event)):
            self._context.tell_all(audience, News(lines))
        if actor and event.act is Act.CROSSES:
            self._send_on(actor, self._zone.world.places[event.text])
        elif event.actor and event.act is Act.DIES:
            self._bury(event.actor, event.other, actor)

    def _bury(self, victim: Character, killer: Character | None, seat: Seat | None) -> None:
        by = killer.noun.nominative if killer else ""
        place = victim.site.place.name
        self._context.publish(mud.Died(victim.noun.nominative, place, by, seat is not None))
        if seat:
            self._context.tell(seat.conn, Vitals(0, victim.vitals[1]))
            seat.character = None
            self._send_on(seat, self._zone.world.start)

    def _seat_of(self, character: Character | None) -> Seat | None:
        if character is None or isinstance(character, Creature):
            return None
        return self.by_key.get(character.id)

    def _tell(self, seat: Seat, lines: tuple[Line, ...]) -> None:
        if seat.output is not None:
            seat.output += lines
        elif lines:
            self._context.tell(seat.conn, News(lines))
