"""A game in which any slip shows: a numbered log that everyone hears.

Each entry gets a random number, so an entry that was heard and then made again differs.
"""

from pathlib import Path

from proto.errors import Refusal
from proto.messages.base import Message, message
from services.runtime.service import Plan, Service

SHARDS = ["log/a", "log/b", "log/c"]
ARCHIVE = SHARDS[0]


@message
class Hello(Message):
    author: str


@message
class Write(Message):
    number: int
    fate: str = "fine"


@message
class Entry(Message):
    place: int
    author: str
    number: int
    luck: int


class Log(Service):
    def __init__(self, context):
        super().__init__(context)
        self.length = self._count("log WHERE shard = ?", context.shard)
        self.unsaved = []

    def received(self, conn, message):
        if message.fate == "refused":
            raise Refusal("refused")
        self.length += 1
        author = self.context.connections[conn].author
        entry = self.entry(self.length, author, message.number, self.context.random.getrandbits(32))
        self.unsaved.append(entry)
        self.context.tell_all(self.context.connections, entry)
        if self.context.shard != ARCHIVE:
            self.context.post(ARCHIVE, entry)
        if message.fate == "faulty":
            raise ValueError("a bug, after the state has changed")

    def entry(self, *fields):
        return Entry(*fields)

    def posted(self, source, message):
        arrival = self._count("copies WHERE source = ?", source) + 1
        self.context.db.execute(
            "INSERT INTO copies VALUES (?, ?, ?)", (source, message.place, arrival)
        )

    def flush(self):
        self.context.db.execute_many(
            "INSERT INTO log VALUES (?, ?, ?, ?, ?)",
            [(self.context.shard, e.place, e.author, e.number, e.luck) for e in self.unsaved],
        )
        self.unsaved.clear()

    def _count(self, rows, value):
        return self.context.db.rows(f"SELECT count(*) FROM {rows}", (value,))[0][0]


PLAN = Plan("log", Path(__file__).with_name("migrations"), SHARDS, Log)
