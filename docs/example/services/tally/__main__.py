from pathlib import Path

from proto.messages.tally import SHARD, Add, GetTotal, Total

from proto.errors import Refusal
from proto.messages.base import Message
from proto.messages.callers import Caller, Role
from proto.messages.delivery import Conn
from services.runtime.context import Context
from services.runtime.handlers import on_message, on_request
from services.runtime.main import serve
from services.runtime.service import Plan, Service


class Tally(Service):
    checks_before_changing = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.total: int = context.db.rows("SELECT total FROM tally")[0][0]

    def opened(self, conn: Conn, hello: Message) -> None:
        self.context.tell(conn, Total(self.total))

    @on_message(Add)
    def add(self, conn: Conn, message: Add) -> None:
        if not 1 <= message.number <= 10:
            raise Refusal("out-of-range", "Add from 1 to 10.")
        self.total += message.number
        self.context.db.execute("UPDATE tally SET total = ?", (self.total,))
        self.context.tell_all(self.context.connections, Total(self.total))

    @on_request(GetTotal, who=Role.ANYONE)
    def show(self, caller: Caller, request: GetTotal) -> Total:
        return Total(self.total)


serve("tally", lambda _: Plan("tally", Path(__file__).with_name("migrations"), [SHARD], Tally))
