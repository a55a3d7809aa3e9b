"""The administrator's view of the whole world, as it was last committed by every zone."""

from collections.abc import Iterator

from proto.errors import Refusal
from proto.messages.mud import Entry, Listing, Portrait
from proto.text import names
from services.mud.narration import views
from services.mud.rules import naming
from services.mud.rules.grammar import kilograms
from services.mud.rules.things import Character, Creature, Site, nested
from services.mud.rules.world import BEHAVIOURS, World
from services.mud.rules.zone import Zone
from services.mud.seats import shard_of
from services.mud.storage import DEAD, FROZEN, PLAYING, TRAVELLING, Record, Storage, load_zone
from services.runtime.context import Context

_PAGE = 200
_LONGEST_JOURNEY = 30.0
"""Seconds. A character that has been between two zones for longer has lost its gateway."""


class Survey:
    def __init__(self, context: Context, world: World) -> None:
        self._context, self._world, self._storage = context, world, Storage(context.db)
        self._zones: dict[str, Zone] = {}

    def census(self, of: str, after: str) -> Listing:
        if of in ("gracze", "mrozonki"):
            records = self._players(after) if of == "gracze" else self._frozen(after)
            entries = tuple(self._entry(self._thaw(record)) for record in records[:_PAGE])
            return Listing(entries, records[_PAGE - 1].key if records[_PAGE:] else "")
        if of not in ("stworzenia", "przedmioty"):
            raise Refusal("not-found", f"Nie ma spisu {naming.quoted(of)}.")
        ids = sorted(id for id in self._world.zones if id > after)
        if not ids:
            return Listing((), "")
        zone = self._zone(ids[0])
        found = map(self._entry, zone.creatures) if of == "stworzenia" else self._items(zone)
        return Listing(tuple(found), ids[0] if ids[1:] else "")

    def portrait(self, typed: str) -> Portrait:
        record = self._storage.record(names.key(typed))
        if record:  # even a dead one, whose name must not pass for the start of another's
            found = None if record.state == DEAD else self._thaw(record)
        else:
            creatures = [c for id in sorted(self._world.zones) for c in self._zone(id).creatures]
            found = naming.find(typed, [*map(self._thaw, self._players()), *creatures])
        if not found:
            raise Refusal("not-found", f"Nie ma takiej postaci: {naming.quoted(typed)}.")
        place = found.site.place
        if isinstance(found, Creature):
            role = ", ".join(
                ["stworzenie", *(BEHAVIOURS[one] for one in sorted(found.kind.behaviours))]
            )
        else:
            role = "mrożonka" if record and self._is_frozen(record) else "gracz"
        where = f"Miejsce: {place.name} ({self._world.zones[place.zone].name})"
        return Portrait(
            found.id, shard_of(place), (*views.oneself(found), ("", where), ("", f"Rodzaj: {role}"))
        )

    def absence(self, id: str) -> Refusal:
        """Why a character is not in the zone that was told to kill it."""
        record = self._storage.record(id)
        if record and self._is_frozen(record):
            return Refusal("frozen", f"{record.name} jest mrożonką, poza światem gry.")
        if record and record.state != DEAD:
            return Refusal("moved", f"{record.name} jest już gdzie indziej.")
        return Refusal("not-found", "Ta postać już nie żyje.")

    def _zone(self, id: str) -> Zone:
        if id not in self._zones:
            self._zones[id] = load_zone(self._context, self._world, id)
        return self._zones[id]

    def _thaw(self, record: Record) -> Character:
        zone = self._zone(self._world.place_or_start(record.place).zone)
        return record.thaw(zone, is_returning=False)

    def _is_frozen(self, record: Record) -> bool:
        if record.state == TRAVELLING:
            return self._context.wall - record.saved > _LONGEST_JOURNEY
        return record.state == FROZEN

    def _unfrozen(self, after: str) -> list[Record]:
        return self._storage.records((PLAYING, TRAVELLING), after)

    def _players(self, after: str = "") -> list[Record]:
        return [record for record in self._unfrozen(after) if not self._is_frozen(record)]

    def _frozen(self, after: str) -> list[Record]:
        stranded = filter(self._is_frozen, self._unfrozen(after))
        return sorted([*stranded, *self._storage.records((FROZEN,), after, _PAGE + 1)])

    def _entry(self, character: Character) -> Entry:
        race = f"{character.race.name}, " if character.noun.is_proper else ""
        detail = "{}życie {}/{}".format(race, *character.vitals)
        return self._at(character.site, character.noun.nominative, detail)

    def _items(self, zone: Zone) -> Iterator[Entry]:
        for site in zone.sites.values():
            for item in site.items:
                inside = f", w środku: {views.listed(nested(item.contents))}" * bool(item.contents)
                yield self._at(site, item.noun.nominative, kilograms(item.grams) + inside)

    def _at(self, site: Site, name: str, detail: str) -> Entry:
        return Entry(name, site.place.name, self._world.zones[site.place.zone].name, detail)
