"""Tally: everyone adds to one total, and everyone hears it."""

from proto.messages.base import Message, Query, message
from proto.messages.public import public

SHARD = "tally"


@message("tally.Join")
class Join(Message):
    pass


@message("tally.Add")
class Add(Message):
    number: int


@public("total")
@message("tally.Total")
class Total(Message):
    total: int


@message("tally.GetTotal")
class GetTotal(Query[Total]):
    route = "tally/total"
