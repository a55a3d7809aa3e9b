"""The tables of a zone's file, with each key's type. docs/mud-worlds.md explains them.

A type's description ends the sentence "it must be …", which a builder reads about a wrong value.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, defstruct

from services.mud.rules.traits import Traits

OptionalText = Annotated[str, Meta(description="some text in quotes")]
Text = Annotated[OptionalText, Meta(pattern=r"\S")]
Texts = Annotated[tuple[Text, ...], Meta(description='a list of texts, such as ["a", "b"]')]
Flag = Annotated[bool, Meta(description="true or false, with no quotes")]
Whole = Annotated[
    int, Meta(ge=-1_000_000, le=1_000_000, description="a whole number, a million at most")
]
Kilograms = Annotated[
    float, Meta(ge=0.001, le=1e9, description="a number from 0.001 to a billion, with no quotes")
]
Seconds = Annotated[
    Annotated[float, Meta(ge=1, le=1e9)] | Literal["never"] | None,
    Meta(description="a number from 1 to a billion, with no quotes"),
]
DiceText = Any
"""A text or a whole number, which `Dice.parse` judges."""
Entries = Annotated[dict[str, Any], Meta(description="a table")]
"""A table whose keys the builder chooses. Its values are checked one by one."""


class ZoneTable(Struct, kw_only=True):
    name: OptionalText
    litter: Seconds = None
    respawn: Seconds = None
    items: Entries = {}
    creatures: Entries = {}
    doors: Entries = {}
    places: Entries = {}


TraitsTable = defstruct("TraitsTable", [(trait, Whole, 0) for trait in Traits._fields])


class ExitTable(Struct):
    to: Text
    door: OptionalText = ""


class PlaceTable(Struct):
    name: Text
    description: Text
    modifiers: Entries = {}
    exits: Entries = {}
    details: Entries = {}
    items: Texts = ()
    creatures: Texts = ()
    start: Flag = False
    quiet: Flag = False
    respawn: Seconds = None


class NounTable(Struct, kw_only=True):
    """What the game declines: a door, an item or a beast."""

    name: Text
    forms: OptionalText = ""
    gender: Text
    aliases: Texts = ()


class DoorTable(NounTable, kw_only=True):
    description: OptionalText = ""
    key: Text
    locked: Flag = True
    relock: Seconds = None


class ItemTable(NounTable, kw_only=True):
    type: OptionalText = ""
    description: Text
    weight: Kilograms
    use: OptionalText = ""


class WearableTable(ItemTable):
    modifiers: Entries = {}


class WeaponTable(WearableTable):
    hit: DiceText = None


class ConsumableTable(ItemTable):
    heals: DiceText = None


class ContainerTable(ItemTable):
    contents: Texts = ()


class CreatureTable(Struct, kw_only=True):
    name: Text
    behaviours: Texts = ()
    faction: OptionalText
    enemies: Texts = ()
    wears: Texts = ()
    carries: Texts = ()
    says: Texts = ()
    replies: Entries = {}
    range: Texts = ()
    respawn: Seconds = None


class PersonTable(CreatureTable, kw_only=True):
    race: OptionalText


class BeastTable(CreatureTable, kw_only=True):
    forms: OptionalText = ""
    gender: Text
    aliases: Texts = ()
    description: Text
    traits: Entries = {}
    hit: DiceText = 1
