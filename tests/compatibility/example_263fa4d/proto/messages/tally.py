"""Tally: everyone adds to one total, and everyone hears it."""

from proto.messages.base import Message, message

SHARD = "tally"


@message
class Join(Message):
    pass


@message
class Add(Message):
    number: int


@message
class Total(Message):
    total: int
