"""Turns the tables of a zone's file into the parts of a world."""

import math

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
from services.mud.worlds.tables import Table, suggestion

_FORMS = 'the genitive, accusative and instrumental, such as "tarczy, tarczę, tarczą"'


def item(id: str, table: Table) -> ItemKind:
    type = table.choice("type", ITEM_TYPES, THING)
    return ItemKind(
        id,
        _noun(table),
        table.text("description"),
        grams=round(table.number("weight", least=0.001) * 1000),
        type=type,
        modifiers=table.traits("modifiers") if type in SLOTS else Traits(),
        hit=table.dice("hit") if type == WEAPON else Dice(),
        heals=table.dice("heals") if type in CONSUMABLES else Dice(),
        contents=table.texts("contents") if type == CONTAINER else (),
        use=table.text("use", ""),
    )


def creature(id: str, table: Table, respawn: float) -> CreatureKind:
    noun, race = _person(table) if "race" in table.values else _beast(table)
    replies = table.table("replies")
    return CreatureKind(
        id,
        noun,
        race,
        _behaviours(table),
        faction=table.text("faction", id),
        enemies=frozenset(table.texts("enemies")),
        wears=table.texts("wears"),
        carries=table.texts("carries"),
        says=table.texts("says"),
        replies={names.plain(word): replies.text(word) for word in replies.values},
        range=frozenset(table.texts("range")),
        respawn=table.seconds("respawn", respawn),
    )


def door(id: str, table: Table) -> Door:
    return Door(
        id,
        _noun(table),
        table.text("description", ""),
        table.text("key"),
        table.flag("locked", default=True),
        table.seconds("relock", math.inf),
    )


def place(id: str, table: Table, zone: str, respawn: float) -> Place:
    exits, details = table.table("exits"), table.table("details")
    return Place(
        id,
        zone,
        table.text("name"),
        table.text("description"),
        table.traits("modifiers"),
        tuple(_exit(name, exits) for name in exits.values),
        {name: details.text(name) for name in details.values},
        table.texts("items"),
        table.texts("creatures"),
        table.flag("start"),
        table.flag("quiet"),
        table.seconds("respawn", respawn),
    )


def _exit(name: str, exits: Table) -> Exit:
    if "," in name or not name.isprintable() or name.split() != name.split(" "):
        exits.wrong(name, "an exit's name is words with single spaces and no comma")
    if not isinstance(exits.values[name], dict):
        return Exit(name, exits.text(name), "")
    table = exits.table(name)
    way = Exit(name, table.text("to"), table.text("door", ""))
    table.finish()
    return way


def _noun(table: Table) -> Noun:
    name = table.text("name")
    if "," in name:
        table.wrong("name", "it cannot hold a comma, which separates names in a list")
    forms = [form.strip() for form in table.text("forms", f"{name},{name},{name}").split(",")]
    if name and (len(forms) != 3 or not all(forms) or "forms" not in table.values):
        table.wrong("forms", f"it must give {_FORMS}")
    genitive, accusative, instrumental = [*forms, name, name][:3]
    gender = table.choice("gender", GENDERS)
    return Noun(name, genitive, accusative, instrumental, gender, table.texts("aliases"))


def _person(table: Table) -> tuple[Noun, Race]:
    name = table.text("name") or "Nikt"
    if not names.is_valid(name):
        table.wrong("name", "a person needs a name that a player could have: one word")
    return personal_name(name), RACES[table.choice("race", RACES, "człowiek") or "człowiek"]


def _beast(table: Table) -> tuple[Noun, Race]:
    noun, traits = _noun(table), table.traits("traits")
    if noun.gender == "pl":
        table.wrong("gender", "a creature is m, f or n: name a group in the singular")
    if traits.life < 1:
        table.wrong("traits.life", "it must be at least 1")
    return noun, Race(noun.nominative, traits, table.dice("hit", "1"), table.text("description"))


def _behaviours(table: Table) -> frozenset[str]:
    chosen = frozenset(table.texts("behaviours"))
    for word in sorted(chosen.difference(BEHAVIOURS)):
        table.wrong("behaviours", f'there is no behaviour "{word}"{suggestion(word, BEHAVIOURS)}')
    if "sentinel" in chosen and not chosen.isdisjoint(("wanderer", "coward")):
        table.wrong("behaviours", "a sentinel never moves, so it cannot wander or flee")
    if "talkative" in chosen and not table.values.get("says"):
        table.wrong("says", "a talkative creature needs something to say")
    return chosen
