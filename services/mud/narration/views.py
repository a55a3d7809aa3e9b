"""What `opisz` shows."""

from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter

from proto.messages.mud import Line
from services.mud.rules.grammar import capital, kilograms
from services.mud.rules.naming import Named
from services.mud.rules.things import Character, Item, Lock, weight
from services.mud.rules.traits import RACES, Traits
from services.mud.rules.world import ARMOUR, CONSUMABLES, CONTAINER, RING, WEAPON, Door, Exit, Place
from services.mud.rules.zone import Zone

_INSIGHT = 3
"""This much more intelligence than the other's reveals all; this much less, looks alone."""

_TRAIT_NAMES = "życie", "inteligencja", "siła", "zręczność", "obrona"
_SLOT_NAMES = {WEAPON: "Broń", ARMOUR: "Zbroja", RING: "Pierścienie"}
_TYPE_NAMES = {WEAPON: "broń", ARMOUR: "zbroja", RING: "pierścień", CONTAINER: "pojemnik"}
_SIZES = "znikoma", "niewielka", "przeciętna", "duża", "ogromna"
_SIZE_STEPS = 5, 9, 12, 17
_ARMOUR_STEPS = 1, 3, 4, 6
_SPELLINGS = attrgetter("noun.spellings")


def listed(things: Iterable[Named]) -> str:
    return ", ".join([thing.noun.nominative for thing in things]) or "brak"


def place(zone: Zone, viewer: Character) -> list[Line]:
    site = viewer.site
    doors = [zone.locks[way.door] for way in site.place.exits if way.door]
    # In alphabetical order, since the order of arrival would put the players last.
    others = sorted(viewer.others, key=_SPELLINGS)
    return [
        *_surroundings(site.place, *[(lock.door, lock.is_locked) for lock in doors]),
        ("characters", f"Postacie: {listed(others)}"),
        ("items", f"Przedmioty: {listed(site.items)}"),
    ]


@lru_cache(maxsize=4096)
def _surroundings(here: Place, *doors: tuple[Door, bool]) -> tuple[Line, ...]:
    """All that changes only with the place's doors, each given with whether it is locked."""
    lines = [("title", here.name), ("", here.description)]
    if any(here.modifiers):
        lines.append(("", f"To miejsce zmienia cechy: {_modifiers(here.modifiers)}."))
    ways = [way for way in here.exits if way.door]
    lines += [_door(Lock(*state), way) for state, way in zip(doors, ways, strict=True)]
    return *lines, ("exits", "Przejścia: " + (", ".join(way.name for way in here.exits) or "brak"))


def door(lock: Lock) -> list[Line]:
    return [("", f"{lock.door.description} {lock.noun.being(_state(lock))}.".strip())]


def passage(zone: Zone, way: Exit) -> list[Line]:
    if zone.is_locked(way):
        return door(zone.locks[way.door])
    return [("", f"Tam dalej: {zone.world.places[way.to].name}.")]


def item(thing: Item) -> list[Line]:
    kind = thing.kind
    label = f" ({_TYPE_NAMES[kind.type]})" if kind.type in _TYPE_NAMES else ""
    lines = [kind.description, f"Waga: {kilograms(thing.grams)}"]
    if kind.type == WEAPON:
        lines.append(f"Uderzenie: {kind.hit}")
    if kind.type in CONSUMABLES:
        lines.append(f"Leczy: {kind.heals}")
    if any(kind.modifiers):
        lines.append(f"Modyfikatory: {_modifiers(kind.modifiers)}")
    if kind.type == CONTAINER:
        lines.append(f"Zawartość: {listed(thing.contents)}")
    return [("title", kind.noun.subject + label), *_plain(lines)]


def oneself(character: Character) -> list[Line]:
    return [_title(character), *_plain(_exact(character) + _gear(character)), *backpack(character)]


def backpack(character: Character) -> list[Line]:
    load, most = weight(character.equipment), character.traits.capacity
    return [
        ("items", f"Plecak: {listed(character.backpack)}"),
        ("", f"Obciążenie: {kilograms(load)} z {kilograms(most)}"),
    ]


def stranger(viewer: Character, seen: Character, now: float) -> list[Line]:
    lines = [seen.race.looks, *(_gear(seen) if seen.worn else ())]
    insight = viewer.traits.intelligence - seen.traits.intelligence
    if insight >= _INSIGHT:
        lines += [*_exact(seen), _attitude(viewer, seen, now)]
    elif insight > -_INSIGHT:
        lines += _rough(seen)
    else:
        lines.append(f"Nie potrafisz przejrzeć {seen.noun.genitive}.")
    return [_title(seen), *_plain(lines)]


def races() -> list[Line]:
    return _plain(
        f"  {race.name:<10} {_modifiers(race.traits).replace('+', '')}" for race in RACES.values()
    )


def _plain(texts: Iterable[str]) -> list[Line]:
    return [("", text) for text in texts]


def _title(character: Character) -> Line:
    race = f", {character.race.name}" if character.noun.is_proper else ""
    return "title", character.noun.subject + race


def _state(lock: Lock) -> str:
    return "zamknięty" if lock.is_locked else "otwarty"


def _door(lock: Lock, way: Exit) -> Line:
    return "", f"{lock.noun.being(_state(lock))}{' na klucz' * lock.is_locked} ({way.name})."


def _modifiers(traits: Traits) -> str:
    pairs = zip(_TRAIT_NAMES, traits, strict=True)
    return ", ".join(f"{name} {points:+}" for name, points in pairs if points)


def _gear(character: Character) -> list[str]:
    return [f"{name}: {listed(character.wearing(type))}" for type, name in _SLOT_NAMES.items()]


def _exact(character: Character) -> list[str]:
    values = "{}/{}".format(*character.vitals), *character.traits[1:]
    lines = [f"{capital(name)}: {value}" for name, value in zip(_TRAIT_NAMES, values, strict=True)]
    return [*lines, f"Uderzenie: {character.hit}"]


def _rough(character: Character) -> list[str]:
    def size(points: int, steps: tuple[int, ...] = _SIZE_STEPS) -> str:
        return _SIZES[sum(points >= step for step in steps)]

    life, most = character.vitals
    state = "zdrowy" if life == most else "lekko ranny" if life * 2 > most else "ciężko ranny"
    traits = character.traits
    return [
        f"{character.noun.being(state)}.",
        f"Na oko: inteligencja {size(traits.intelligence)}, siła {size(traits.strength)},"
        f" zręczność {size(traits.dexterity)}, obrona {size(traits.defence, _ARMOUR_STEPS)}.",
    ]


def _attitude(viewer: Character, seen: Character, now: float) -> str:
    foes = [other for other in seen.others if seen.is_hostile(other, now)]
    towards = ", ".join("ciebie" if foe is viewer else foe.noun.genitive for foe in foes)
    return f"Nastawienie: wrogie wobec {towards}" if foes else "Nastawienie: pokojowe"
