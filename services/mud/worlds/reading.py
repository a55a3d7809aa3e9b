"""Turns the tables of a zone's file into the parts of a world, and checks what types cannot."""

import math
from collections.abc import Collection, Mapping

from msgspec.structs import asdict

from proto.text import names
from services.mud.rules.grammar import GENDERS, Noun, personal_name
from services.mud.rules.traits import RACES, Dice, Race, Traits
from services.mud.rules.world import (
    BEHAVIOURS,
    CONSUMABLES,
    CONTAINER,
    ITEM_TYPES,
    SLOTS,
    THING,
    WEAPON,
    CreatureKind,
    Door,
    Exit,
    ItemKind,
    Place,
)
from services.mud.worlds import schema
from services.mud.worlds.tables import Table, one_line, suggestion

_FORMS = 'the genitive, accusative and instrumental, such as "tarczy, tarczę, tarczą"'
_ITEM_TABLES: Mapping[str, type[schema.ItemTable]] = {
    **dict.fromkeys(SLOTS, schema.WearableTable),
    **dict.fromkeys(CONSUMABLES, schema.ConsumableTable),
    WEAPON: schema.WeaponTable,
    CONTAINER: schema.ContainerTable,
}


def item(id: str, table: Table) -> ItemKind:
    named_type = one_line(str(table.values.get("type")))
    given = table.read(_ITEM_TABLES.get(named_type, schema.ItemTable))
    modifiers, hit, heals = Traits(), Dice(), Dice()
    if isinstance(given, schema.WearableTable):
        modifiers = _traits(table.inner("modifiers", given.modifiers))
    if isinstance(given, schema.WeaponTable):
        hit = _dice(table, "hit", given.hit)
    if isinstance(given, schema.ConsumableTable):
        heals = _dice(table, "heals", given.heals)
    return ItemKind(
        id,
        _noun(table, given),
        given.description,
        grams=round(given.weight * 1000),
        type=_choice(table, "type", given.type, ITEM_TYPES) or THING,
        modifiers=modifiers,
        hit=hit,
        heals=heals,
        contents=given.contents if isinstance(given, schema.ContainerTable) else (),
        use=given.use,
    )


def creature(id: str, table: Table, respawn: float) -> CreatureKind:
    given: schema.CreatureTable
    if "race" in table.values:
        given = table.read(schema.PersonTable, faction=one_line(id))
        noun, race = _person(table, given)
    else:
        given = table.read(schema.BeastTable, faction=one_line(id))
        noun, race = _beast(table, given)
    replies = table.inner("replies", given.replies)
    return CreatureKind(
        id,
        noun,
        race,
        _behaviours(table, given),
        faction=given.faction,
        enemies=frozenset(given.enemies),
        wears=given.wears,
        carries=given.carries,
        says=given.says,
        replies={names.plain(word): replies.text(word) for word in given.replies},
        range=frozenset(given.range),
        respawn=seconds(given.respawn, respawn),
    )


def door(id: str, table: Table) -> Door:
    given = table.read(schema.DoorTable)
    relock = seconds(given.relock, math.inf)
    return Door(id, _noun(table, given), given.description, given.key, given.locked, relock)


def place(id: str, table: Table, zone: str, respawn: float) -> Place:
    given = table.read(schema.PlaceTable)
    exits, details = table.inner("exits", given.exits), table.inner("details", given.details)
    return Place(
        id,
        zone,
        given.name,
        given.description,
        _traits(table.inner("modifiers", given.modifiers)),
        tuple(_exit(name, exits) for name in given.exits),
        {name: details.text(name) for name in given.details},
        given.items,
        given.creatures,
        given.start,
        given.quiet,
        seconds(given.respawn, respawn),
    )


def seconds(given: schema.Seconds, default: float) -> float:
    return math.inf if given == "never" else given or default


def _choice(table: Table, key: str, given: str, options: Collection[str]) -> str:
    if given and given not in options:
        table.wrong(key, f'it must be one of {", ".join(options)}, not "{given}"')
        return ""
    return given


def _dice(table: Table, key: str, given: schema.DiceText) -> Dice:
    if (dice := Dice.parse(str(given))) is None:
        table.wrong(key, 'it must be dice such as "2k6+1", or a whole number')
    return dice or Dice()


def _traits(table: Table) -> Traits:
    return Traits(**asdict(table.read(schema.TraitsTable)))


def _exit(name: str, exits: Table) -> Exit:
    if "," in name or not name.isprintable() or name.split() != name.split(" "):
        exits.wrong(name, "an exit's name is words with single spaces and no comma")
    if not isinstance(exits.values[name], dict):
        return Exit(name, exits.text(name), "")
    given = exits.entry(name).read(schema.ExitTable)
    return Exit(name, given.to, given.door)


def _noun(table: Table, given: schema.NounTable | schema.BeastTable) -> Noun:
    name = given.name
    if "," in name:
        table.wrong("name", "it cannot hold a comma, which separates names in a list")
    forms = [form.strip() for form in given.forms.split(",")]
    if name and (len(forms) != 3 or not all(forms)):
        table.wrong("forms", f"it must give {_FORMS}")
    genitive, accusative, instrumental = [*forms, name, name][:3]
    gender = _choice(table, "gender", given.gender, GENDERS)
    return Noun(name, genitive, accusative, instrumental, gender, given.aliases)


def _person(table: Table, given: schema.PersonTable) -> tuple[Noun, Race]:
    name = given.name or "Nikt"
    if not names.is_valid(name):
        table.wrong("name", "a person needs a name that a player could have: one word")
    return personal_name(name), RACES[_choice(table, "race", given.race, RACES) or "człowiek"]


def _beast(table: Table, given: schema.BeastTable) -> tuple[Noun, Race]:
    noun, traits = _noun(table, given), _traits(table.inner("traits", given.traits))
    if noun.gender == "pl":
        table.wrong("gender", "a creature is m, f or n: name a group in the singular")
    if traits.life < 1:
        table.wrong("traits.life", "it must be at least 1")
    return noun, Race(noun.nominative, traits, _dice(table, "hit", given.hit), given.description)


def _behaviours(table: Table, given: schema.CreatureTable) -> frozenset[str]:
    chosen = frozenset(given.behaviours)
    for word in sorted(chosen.difference(BEHAVIOURS)):
        table.wrong("behaviours", f'there is no behaviour "{word}"{suggestion(word, BEHAVIOURS)}')
    if "sentinel" in chosen and not chosen.isdisjoint(("wanderer", "coward")):
        table.wrong("behaviours", "a sentinel never moves, so it cannot wander or flee")
    if "talkative" in chosen and not table.values.get("says"):
        table.wrong("says", "a talkative creature needs something to say")
    return chosen
