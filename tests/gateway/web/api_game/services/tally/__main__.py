from pathlib import Path

from proto.messages.tally import Add, Look, Reset, Seen

from proto.messages.callers import Role
from services.runtime.handlers import on_request
from services.runtime.main import serve
from services.runtime.service import Plan, Service


class Marks(Service):
    @on_request(Add, who=Role.ACCOUNT)
    def add(self, caller, order):
        rows = [(mark.number + order.bonus,) for mark in order.marks]
        self.context.db.execute_many("INSERT INTO marks VALUES (?)", rows)
        return self.look(caller, Look(1))

    @on_request(Reset)
    def reset(self, caller, order):
        self.context.db.execute("DELETE FROM marks")
        return self.look(caller, Look(1))

    @on_request(Look, who=Role.ANYONE)
    def look(self, caller, query):
        total = sum(number for (number,) in self.context.db.rows("SELECT number FROM marks"))
        scaled = total * query.times * query.scale
        return Seen(scaled, caller.role, caller.name, caller.address, caller.account)


serve("tally", lambda _: Plan("tally", Path(__file__).with_name("migrations"), ["tally"], Marks))
