"""Two versions of the game in one interpreter.

The new one has a last field more in both directions, and three messages of its own. The old one
has a bug that makes one kind of post fail. Each simulated process runs as one or the other.
"""

from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace

from proto.errors import Refusal
from proto.messages import base
from proto.messages.base import Message, message
from services.runtime.handlers import on_post
from tests.simulation.game import ARCHIVE, PLAN, Entry, Log, Write

OLD, NEW = "old", "new"
SLOW_EVERY = 7


@dataclass(slots=True)
class WiderEntry(Entry):
    colour: str = "red"


@dataclass(slots=True)
class WiderWrite(Write):
    colour: str = "red"


for wider in (WiderEntry, WiderWrite):
    base._encoders[wider] = base.tag_of(wider.__base__).encode(), astuple


@message("simulation.Sparkle")
class Sparkle(Message):
    """From the new version to a gateway."""


@message("simulation.Shout")
class Shout(Message):
    """From a new gateway. Both versions refuse it, but only the new one can read it."""

    number: int
    fate: str = "unknown"


@message("simulation.Novelty")
class Novelty(Message):
    """A post that only the new version knows."""

    place: int


@message("simulation.Fragile")
class Fragile(Message):
    """A post on which the old version faults."""

    place: int


_ONLY_NEW = {
    tag: base._decoders[tag]
    for tag in (base.tag_of(kind).encode() for kind in (Sparkle, Shout, Novelty))
}


@contextmanager
def running(version):
    before = NEW if _ONLY_NEW.keys() <= base._decoders.keys() else OLD
    _know(version)
    try:
        yield
    finally:
        _know(before)


def _know(version):
    for tag, decoder in _ONLY_NEW.items():
        if version == NEW:
            base._decoders[tag] = decoder
        else:
            base._decoders.pop(tag, None)


class OldLog(Log):
    def received(self, conn, message):
        if message.fate == "fine" and message.number % SLOW_EVERY == SLOW_EVERY - 1:
            self.context.compute(abs, message.number)
        super().received(conn, message)
        if message.fate == "regretted":
            raise Refusal("regretted")
        if self.length % 10 == 0:
            self.send_memo(Fragile(self.length))

    def send_memo(self, memo):
        self.note(f"sent {type(memo).__name__}", self.context.shard, memo)
        self.context.post(ARCHIVE, memo)

    def note(self, kind, source, memo):
        self.context.db.execute("INSERT INTO memos VALUES (?, ?, ?)", (kind, source, memo.place))

    @on_post(Fragile)
    def take_memo(self, source, memo):
        self.note("got Fragile", source, memo)
        raise ValueError("a bug, after a write")


class NewLog(OldLog):
    def received(self, conn, message):
        if isinstance(message, Shout):
            raise Refusal("unknown-request")
        self.context.tell(conn, Sparkle())
        super().received(conn, message)
        if self.length % 10 == 5:
            self.send_memo(Novelty(self.length))

    def entry(self, *fields):
        return WiderEntry(*fields)

    @on_post(Fragile, Novelty)
    def take_memo(self, source, memo):
        self.note(f"got {type(memo).__name__}", source, memo)


PLANS = {OLD: replace(PLAN, build=OldLog), NEW: replace(PLAN, build=NewLog)}
