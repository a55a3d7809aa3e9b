from proto.messages.tally import SHARD, Join, Total

from gateway.doors import Door, tcp
from gateway.session import Session
from proto.errors import Refusal
from proto.wire.lines import LineReader


class TallySession(Session):
    def __init__(self, gateway):
        super().__init__(gateway)
        self.lines = LineReader()

    def greet(self):
        self.write(b"HELLO\n")

    def feed(self, data):
        self.lines.feed(data)

    def next_item(self):
        return self.lines.next()

    def handle(self, item):
        self.spawn(self.log_in(*item.decode().split()))

    async def log_in(self, way, *words):
        logins = self.gateway.logins
        try:
            if way == "token":
                admitted = await logins.with_token(*words)
            else:
                attempt = logins.register if way == "new" else logins.with_password
                admitted = await attempt(self.address, *words)
        except Refusal as refusal:
            self.write(f"ERROR {refusal.code}\n".encode())
            return
        self.logged_in(admitted.name)
        self.write(f"TOKEN {admitted.token}\n".encode())
        self.attach(SHARD, Join(admitted.name), self.show)

    def show(self, message):
        if isinstance(message, Total):
            self.write(f"TOTAL {message.total}\n".encode())

    def farewell(self, why):
        self.write(f"BYE {why.text}\n".encode())


DOOR = Door("Tally", 7070, "nc {host} {port}", (SHARD,), tcp(TallySession), in_browser=TallySession)
