"""A game that exists only on /api. It takes the example game's place in a copy of the project."""

from proto.messages.base import Message, Order, Query, message
from proto.messages.public import public


@public("number")
@message("tally.Mark")
class Mark(Message):
    number: int
    is_checked: bool = False


@public("marks note")
@message("tally.Add")
class Add(Order["Seen"]):
    route = "tally/add"
    marks: tuple[Mark, ...]
    note: str = ""
    bonus: int = 0


@message("tally.Reset")
class Reset(Order["Seen"]):
    route = "tally/reset"


@public("times scale")
@message("tally.Look")
class Look(Query["Seen"]):
    route = "tally/look"
    times: int
    scale: float = 1.0


@public("total role name address")
@message("tally.Seen")
class Seen(Message):
    total: float
    role: int
    name: str
    address: str
    account: int
