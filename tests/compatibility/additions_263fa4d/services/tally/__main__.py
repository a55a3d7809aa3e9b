from pathlib import Path

from proto.messages.tally import SHARD, Joined, Total

from services.runtime.main import serve
from services.runtime.service import Plan, Service


class Tally(Service):
    def opened(self, conn, hello):
        self.context.db.execute("UPDATE tally SET total = total + 1")
        self.context.publish(Joined(hello.name))
        self.context.tell(conn, self._total())

    def query(self, query):
        return Total(self._total().total * query.times)

    def _total(self):
        return Total(self.context.db.rows("SELECT total FROM tally")[0][0])


serve("tally", lambda _: Plan("tally", Path(__file__).with_name("migrations"), [SHARD], Tally))
