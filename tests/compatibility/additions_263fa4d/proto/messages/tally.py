from proto.messages.base import Event, Message, Query, message

SHARD = "tally"


@message
class Join(Message):
    name: str


@message
class Total(Message):
    total: int


@message
class GetTotal(Query[Total]):
    route = "tally/total"
    times: int = 1


@message
class Joined(Event):
    topic = "tally.joined"
    name: str
