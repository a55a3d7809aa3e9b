import re

from proto.messages.tally import SHARD, Add, Join, Total

from gateway.doors import Door, tcp
from gateway.session import Session
from gateway.state import Gateway
from proto.errors import Refusal
from proto.messages.base import Message
from proto.messages.delivery import Refused
from proto.wire.lines import LineReader, Overlong


class TallySession(Session[bytes | Overlong]):
    def __init__(self, gateway: Gateway) -> None:
        super().__init__(gateway)
        self.lines = LineReader()

    def greet(self) -> None:
        self.logged_in(None)
        self.game = self.attach(SHARD, Join(), self.show)

    def feed(self, data: bytes) -> None:
        self.lines.feed(data)

    def next_item(self) -> bytes | Overlong | None:
        return self.lines.next()

    def handle(self, item: bytes | Overlong) -> None:
        is_number = isinstance(item, bytes) and re.fullmatch(rb" *[0-9]{1,9} *", item)
        # Even a bad line goes to the game, so that its answer keeps its place in the order.
        self.game.send(Add(int(is_number[0]) if is_number else 0))

    def show(self, message: Message) -> None:
        match message:
            case Total(total):
                self.write(f"TOTAL {total}\n".encode())
            case Refused(_, text):
                self.write(f"ERROR {text}\n".encode())

    def farewell(self, why: Refusal) -> None:
        self.write(f"BYE {why.text}\n".encode())


DOOR = Door("Tally", 7070, "nc {host} {port}", (SHARD,), tcp(TallySession))
